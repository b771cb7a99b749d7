import { diffArrays } from "diff";
import { scrubSecrets } from "../../core/scrub/secrets.ts";

/** How much of a changed line is shown on either side of the change. A minified file is all one line. */
const CONTEXT_LENGTH = 60;

function linesOf(text: string): string[] {
  return text.split(/\r?\n/).filter((line) => line.trim() !== "");
}

/** A comma that only makes room for the next entry is no change. */
function isSameLine(a: string, b: string): boolean {
  return a.replace(/,$/, "") === b.replace(/,$/, "");
}

/** A line without the far parts that it shares with its other version. */
function narrowed(line: string, other = ""): string {
  let [start, end] = [0, 0];
  const shortest = Math.min(line.length, other.length);
  while (start < shortest && line[start] === other[start]) start++;
  while (start + end < shortest && line.at(-1 - end) === other.at(-1 - end)) end++;
  const [from, to] = [Math.max(0, start - CONTEXT_LENGTH), line.length - Math.max(0, end - CONTEXT_LENGTH)];
  return `${from > 0 ? "…" : ""}${line.slice(from, to)}${to < line.length ? "…" : ""}`;
}

/** The lines that go and those that come, marked "-" and "+". Settings hold tokens, so no more is shown than needed. */
export function changedLines(before: string, after: string): string[] {
  const runs = diffArrays(linesOf(before), linesOf(after), { comparator: isSameLine });
  const shown = runs.map(({ added, removed, value }) =>
    added || removed ? value.map((line) => scrubSecrets(line).text) : [],
  );
  return runs.flatMap(({ added }, at) => {
    // Lines that replace others come right after them.
    const others = shown[added ? at - 1 : at + 1];
    return shown[at].map((line, index) => `${added ? "+" : "-"} ${narrowed(line, others?.[index])}`);
  });
}
