import { scrubSecrets } from "../../core/scrub/secrets.ts";

/** How much of a changed line is shown on either side of the change. A minified file is all one line. */
const CONTEXT_LENGTH = 60;

function linesOf(text: string): string[] {
  return text.split(/\r?\n/).filter((line) => line.trim() !== "");
}

/** A comma that only makes room for the next entry is no change. */
function isSameLine(a: string | undefined, b: string | undefined): boolean {
  return a?.replace(/,$/, "") === b?.replace(/,$/, "");
}

/** How many lines of each to pass over until the two agree again. Past their ends they always do. */
function distanceToAgreement(old: readonly string[], fresh: readonly string[], i: number, j: number): [number, number] {
  for (let distance = 0; ; distance++) {
    for (let gone = 0; gone <= distance; gone++) {
      if (isSameLine(old[i + gone], fresh[j + distance - gone])) return [gone, distance - gone];
    }
  }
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
  const [old, fresh] = [before, after].map(linesOf);
  const changes: string[] = [];
  for (let [i, j] = [0, 0]; i < old.length || j < fresh.length; i++, j++) {
    const [gone, come] = distanceToAgreement(old, fresh, i, j);
    const [removed, added] = [old.slice(i, i + gone), fresh.slice(j, j + come)].map((lines) =>
      lines.map((line) => scrubSecrets(line).text),
    );
    changes.push(
      ...removed.map((line, at) => `- ${narrowed(line, added[at])}`),
      ...added.map((line, at) => `+ ${narrowed(line, removed[at])}`),
    );
    i += gone;
    j += come;
  }
  return changes;
}
