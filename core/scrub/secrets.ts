import { redactPrivateKeys } from "./private-keys.ts";
import { type Redact, redactKnownFormats } from "./secret-formats.ts";
import { redactNamedValues } from "./secret-values.ts";

export interface Scrubbed {
  readonly text: string;
  /** The kinds of secret that were taken out, each once. */
  readonly found: string[];
}

const MOST_PASSES = 4;

/**
 * Puts `[redacted KIND]` in the place of each credential, and drops `<private>` blocks.
 * Scrubbing the result again changes nothing. Time is linear in the text's length.
 */
export function scrubSecrets(text: string): Scrubbed {
  const found = new Set<string>();
  const redact: Redact = (kind) => {
    found.add(kind);
    return `[redacted ${kind}]`;
  };
  let scrubbed = text;
  // Taking one secret out can bring the words around it together into another.
  for (let pass = 0, before = ""; pass < MOST_PASSES && scrubbed !== before; pass++) {
    before = scrubbed;
    const open = dropPrivateBlocks(before);
    if (open !== before) found.add("private");
    scrubbed = redactNamedValues(redactKnownFormats(redactPrivateKeys(open, redact), redact), redact);
  }
  return { text: scrubbed, found: [...found] };
}

/** Blocks may nest, and one that is never closed runs to the end. A tag in backticks is only being named. */
function dropPrivateBlocks(text: string): string {
  let kept = "";
  let depth = 0;
  for (const [at, part] of text.split(/((?<!`)<\/?private>|<\/?private>(?!`))/i).entries()) {
    const isTag = at % 2 === 1;
    if (isTag && part[1] !== "/") depth++;
    else if (isTag && depth > 0) depth--;
    else if (depth === 0) kept += part;
  }
  return kept;
}
