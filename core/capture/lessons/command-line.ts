/** A shell command line, cut down for keeping, and split into the commands that it runs. */
import { parse } from "shell-quote";
import { scrubSecrets } from "../../scrub/secrets.ts";

const READ_LENGTH = 20_000;
const KEPT_LENGTH = 400;
/** A longer argument is a message, a program or a file's content. */
const QUOTED_LENGTH = 60;

/** One command of a line. */
export interface Step {
  /** Without its folder, and without the variables that are set before it. */
  readonly program: string;
  /** All its words, with ids and numbers made alike, so that two runs of one form are equal. */
  readonly words: readonly string[];
  /** Whether the line fails when this does. It does not before `|`, `||` or `;`, or after `||`. */
  readonly decides: boolean;
  /** It stands beside `||`, so it may not have run, or may have been expected to fail. */
  readonly isTry: boolean;
}

/** One scrubbed line, without here-documents and long quoted texts. */
export function shortened(command: string): string {
  const bare = command.slice(0, READ_LENGTH).replace(/<<-?\s*(['"]?)(\w+)\1([^\n]*)\n.*?(?:\n\s*\2\b|$)/gs, "…$3");
  const line = scrubSecrets(bare)
    .text.replace(/\\\r?\n/g, " ")
    .replace(/"(?:[^"\\]|\\.)*"?|'[^']*'?|(?<=^|\s)#[^\n]*/gs, (quoted) =>
      quoted.startsWith("#") ? "" : quoted.length > QUOTED_LENGTH || quoted.includes("\n") ? '"…"' : quoted,
    )
    .trim()
    .replace(/(?<!&&|\|)\n\s*/g, "; ")
    .replace(/\s+/g, " ");
  return line.length > KEPT_LENGTH ? `${line.slice(0, KEPT_LENGTH).toWellFormed()}…` : line;
}

export function stepsOf(line: string): Step[] {
  const runs: { words: string[]; before?: string; after?: string }[] = [{ words: [] }];
  for (const token of tokensOf(line.replace(/\s\d?>&\d|\s(?:\d|&)?>>?\s*\/dev\/null/g, ""))) {
    const run = runs[runs.length - 1];
    if (typeof token === "string") run.words.push(token);
    // A pattern that the shell would expand is another form than the same one in quotes.
    else if ("pattern" in token) run.words.push(`glob:${token.pattern}`);
    else if ("op" in token && /^(?:&&?|\|\|?|;)$/.test(token.op)) {
      run.after = token.op;
      runs.push({ words: [], before: token.op });
    }
  }
  const filled = runs.filter(({ words }) => words.length > 0);
  return filled.flatMap(({ words, before, after }, at): Step[] => {
    const program = words.find((word) => !/^\w+=/.test(word))?.replace(/.*[/\\]/, "");
    const decides = before !== "||" && filled.slice(at, -1).every(({ after }) => after === "&&");
    return program ? [{ program, words: words.map(alike), decides, isTry: before === "||" || after === "||" }] : [];
  });
}

/** Hashes and numbers of two digits or more differ from run to run. */
export function alike(text: string): string {
  return text.replace(/\b(?=[a-f]*\d)[0-9a-f]{7,40}\b|\d{2,}/g, "N");
}

function tokensOf(line: string): ReturnType<typeof parse> {
  try {
    return parse(line, (name) => `$${name}`);
  } catch {
    // It is cut off inside a substitution, or is another shell's.
    return [];
  }
}
