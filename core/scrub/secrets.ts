/**
 * Takes secrets out of text. Some have a format of their own (`private-keys.ts`, `providers.ts`). Any other value is
 * judged by three things together: its name (`names.ts`), its place (`places/`) and its shape (`shape.ts`).
 * So `hunter2` goes from "the password is hunter2", and stays in "ask hunter2 for the password".
 */
import { type Finding, MARK } from "./finding.ts";
import { findInCommands } from "./places/commands.ts";
import { findLogins } from "./places/logins.ts";
import { findNamedValues } from "./places/named.ts";
import { findInTables } from "./places/tables.ts";
import { findUnnamedValues } from "./places/unnamed.ts";
import { dropPrivateBlocks } from "./private-blocks.ts";
import { findPrivateKeys } from "./private-keys.ts";
import { findProviderKeys } from "./providers.ts";
import { replaceSpans } from "./spans.ts";

export interface Scrubbed {
  readonly text: string;
  /** The kinds of secret that were taken out, each once. */
  readonly found: string[];
}

/** The surest come first, and each sees what those before it left. */
const FINDERS: readonly ((text: string) => Finding[])[] = [
  findPrivateKeys,
  findProviderKeys,
  (text) => [...findLogins(text), ...findInCommands(text), ...findNamedValues(text), ...findInTables(text)],
  findUnnamedValues,
];

const MOST_PASSES = 8;

/**
 * Puts `[redacted KIND]` in the place of each credential, and drops `<private>` blocks. Give it a whole document:
 * a block, a key or a table spans lines. Scrubbing the result again changes nothing. Time is linear in the length.
 */
export function scrubSecrets(text: string): Scrubbed {
  const found = new Set<string>();
  const redact = ({ kind }: Finding): string => {
    found.add(kind);
    return `${MARK}${kind}]`;
  };
  let before = text;
  // Taking one secret out can bring the words around it together into another.
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    const open = dropPrivateBlocks(before);
    if (open !== before) found.add("private");
    const after = FINDERS.reduce((rest, find) => replaceSpans(rest, find(rest), redact), open);
    if (after === before) return { text: after, found: [...found] };
    before = after;
  }
  // Only text that was built for it uncovers a new secret on every pass. None of it can be trusted.
  return { text: `${MARK}text]`, found: [...found, "text"] };
}
