import { type Redact, redactKnownFormats } from "./secret-formats.ts";
import { redactNamedValues } from "./secret-values.ts";

export interface Scrubbed {
  readonly text: string;
  /** The kinds of secret that were taken out, each once. */
  readonly found: string[];
}

const PEM_START = /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
const PEM_END = /-----END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
const PEM_LINE =
  /(?:[\s>"'+#]|\\[nr]){0,80}(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,200}|[A-Za-z0-9+/=]{16,}|[A-Za-z0-9+/=]{1,15}(?=(?:\s|\\[nr]){0,8}-----END|$))/y;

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
  const open = dropPrivateBlocks(text);
  if (open !== text) found.add("private");
  return {
    text: redactNamedValues(redactKnownFormats(redactPrivateKeys(open, redact), redact), redact),
    found: [...found],
  };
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

/** A key ends where its lines of base64 do, so one that was cut off goes too, and the text after it stays. */
function redactPrivateKeys(text: string, redact: Redact): string {
  let result = "";
  let copied = 0;
  for (const start of text.matchAll(PEM_START)) {
    if (start.index < copied) continue;
    const body = start.index + start[0].length;
    let end = body;
    for (PEM_LINE.lastIndex = end; PEM_LINE.test(text); ) end = PEM_LINE.lastIndex;
    const footer = text
      .slice(end, end + 120)
      .matchAll(PEM_END)
      .next().value;
    if (footer) end += footer.index + footer[0].length;
    if (end === body) continue;
    result += text.slice(copied, start.index) + redact("private-key");
    copied = end;
  }
  return result + text.slice(copied);
}
