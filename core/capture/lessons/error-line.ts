/** Finds the one line of a command's output that tells what went wrong, and what sort of fault that is. */
import type { ErrorSort } from "../events.ts";

/** Only the ends of a long output are read. */
const END_LENGTH = 6000;

const SIGNS: [ErrorSort, RegExp][] = [
  [
    "missing",
    /command not found|^\S*sh: (?:\d+: )?\S+: not found$|is not recognized as (?:an internal|the name|a name)|executable file not found|^env: \S+: No such file/i,
  ],
  [
    "usage",
    /\b(?:unknown|unrecogni[sz]ed|invalid|illegal|unexpected|unsupported|no such|bad) (?:shorthand |json |cli )?(?:flag|option|argument|switch|(?:sub)?command|choice|parameter|field|task|script|target)s?\b|flag provided but not defined|is not a \S+ command|\bmissing script|no task \S+ found|command "[^"]+" not found|no rule to make target|no matches found:|(?:accepts|requires) (?:at \w+ |exactly )?\d+ arg|\(HTTP 4\d\d\)/i,
  ],
  [
    "setup",
    /no module named|cannot find (?:module|package) ['"][^./]|permission denied|\bE(?:ACCES|CONNREFUSED|ADDRINUSE|RESOLVE|BADENGINE)\b|connection refused|address already in use|externally-managed|cannot connect to|\b(?:is not|not|must be) set\b|not installed|heap out of memory|self.signed certificate/i,
  ],
  [
    "code",
    /^\W*(?:FAIL(?:ED)?\b|CONFLICT\b|not ok \d|panic:)|^\s*[✗✖✕×●]|\b\d+ (?:fail(?:ed|ing|ures?)|issues?|problems?)\b|\tfail\t|assertion ?(?:error|failed)|^\s*(?:\[\S+\] |--> )?[\w./\\@-]+\.\w+[:(]\d+[:,)]|^\s*\d+:\d+\s+(?:error|warning)|\berror TS\d|error\[E\d|could not (?:apply|compile)|would (?:re)?format|code style issues|pre-(?:commit|push) (?:hook|script) failed/i,
  ],
];
const COMPLAINT =
  /\b(?:error|err!|fatal|cannot|can't|could not|couldn't|unable|failed|denied|refused|not found|no such|not allowed|requires?d?|must)\b|^\w*(?:Error|Exception):/i;
/** It says that something failed, and nothing of what. */
const EMPTY_COMPLAINT =
  /^(?:exit (?:code|status)|traceback|warn|hint:|npm (?:error|err!) code)|exit(?:ed)? (?:with )?(?:code|status)|task failed|^\[\w+\]/i;

/**
 * A command that ended well may still have printed an error, as one does whose output is piped on. Where it is not known
 * to have failed, only a plain sign in its first lines counts.
 */
export function errorIn(output: string, failed: boolean | undefined): { sort: ErrorSort; line: string } | undefined {
  const ends = output.length > 2 * END_LENGTH ? `${output.slice(0, END_LENGTH)}\n${output.slice(-END_LENGTH)}` : output;
  // Loading the module would cost every tool hook a tenth of its time.
  const plain = ends.includes("\x1b") ? process.getBuiltinModule("node:util").stripVTControlCharacters(ends) : ends;
  const all = plain
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter((line) => line && line.length < 1000);
  const lines = failed ? all : all.slice(0, 3);
  for (const line of lines) {
    // A line about a place in the code is about the code, whatever words it quotes.
    const sorts = SIGNS.filter(([, sign]) => sign.test(line)).map(([sort]) => sort);
    if (sorts.length > 0) return { sort: sorts.includes("code") ? "code" : sorts[0], line };
  }
  const telling = lines.filter((line) => !EMPTY_COMPLAINT.test(line));
  if (!failed) return /^(?:error|fatal)\b/i.test(telling[0] ?? "") ? { sort: "other", line: telling[0] } : undefined;
  const isLone = telling.length <= 2 && /\p{L}+ \p{L}+ \p{L}/u.test(telling[0] ?? "");
  const line = telling.find((each) => COMPLAINT.test(each)) ?? (isLone ? telling[0] : undefined);
  return line === undefined ? undefined : { sort: "other", line };
}
