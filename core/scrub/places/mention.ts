import type { Role } from "../names.ts";

/** A name that speaks of a secret, and where it stands in the text. */
export interface Mention {
  readonly text: string;
  readonly name: string;
  readonly role: Role;
  readonly start: number;
  readonly end: number;
}
