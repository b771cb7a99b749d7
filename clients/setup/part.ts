import type { Launch } from "./launch.ts";

export const PART_KINDS = ["server", "hooks", "instructions"] as const;

/**
 * One thing that setup puts into a client's file. Its functions are pure, give the same result when applied twice,
 * and throw when the text cannot be edited, with a message that follows "because".
 */
export interface Part {
  readonly kind: (typeof PART_KINDS)[number];
  readonly file: string;
  /** What a new file starts as. */
  readonly blank?: string;
  /** The file is made executable. */
  readonly isProgram?: boolean;
  add(text: string, launch: Launch): string;
  remove(text: string, launch: Launch): string;
}

export interface ServerPart extends Part {
  /** How the file says to start our server, if it does. */
  configured(text: string, launch: Launch): Launch | undefined;
}

export interface HooksPart extends Part {
  /** The events that have no hook of ours, in a file that has some. An older release set up fewer. */
  lacking(text: string, launch: Launch): string[];
}
