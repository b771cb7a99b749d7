import type { Span } from "./spans.ts";

/** A stretch of text that is a secret. */
export interface Finding extends Span {
  readonly kind: string;
}

/** How the text that stands in a secret's place begins. */
export const MARK = "[redacted ";
