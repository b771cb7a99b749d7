/**
 * Finds the code, tables, headings and bold in a stored text, as agents write them. Only their markers are dropped.
 * A Markdown parser would also drop link targets, comments and tags, and a person must see all that an agent is given.
 */

export type Block =
  | { type: "prose" | "heading"; text: string }
  | { type: "code"; text: string; language: string }
  | { type: "table"; rows: string[][] };

export interface Span {
  type: "plain" | "code" | "bold";
  text: string;
}

const FENCE = /^\s*(`{3,}|~{3,})([^`~]*)$/;
const HEADING = /^#{2,6} (?=\S)/;
const TABLE_RULE = /^\|[-:| ]+\|$/;
/** Bold stands apart from the words beside it, unlike the stars of a glob or a power. */
const SPAN = /(?<!`)`([^`\n]+)`(?!`)|(?<![^\s(])\*\*([^\s*/][^*\n]*)\*\*(?![\w/*])/g;

export function blocksOf(text: string): Block[] {
  const lines = text.split(/\r?\n/);
  const blocks: Block[] = [];
  let prose: string[] = [];
  const endProse = (): void => {
    const [first, last] = [prose.findIndex(Boolean), prose.findLastIndex(Boolean)];
    if (first >= 0) blocks.push({ type: "prose", text: prose.slice(first, last + 1).join("\n") });
    prose = [];
  };
  for (let at = 0; at < lines.length; ) {
    const [block, next = at + 1] = blockAt(lines, at) ?? [];
    if (block) {
      endProse();
      blocks.push(block);
    } else prose.push(lines[at]);
    at = next;
  }
  endProse();
  return blocks;
}

/** The block that starts on this line, if one does, and the line after it. */
function blockAt(lines: readonly string[], at: number): [Block, number] | undefined {
  const firstFrom = (from: number, ends: (line: string) => boolean): number => {
    let end = from;
    while (end < lines.length && !ends(lines[end].trim())) end++;
    return end;
  };
  const line = lines[at];
  const [, fence, language] = FENCE.exec(line) ?? [];
  if (fence) {
    const end = firstFrom(at + 1, (other) => other.startsWith(fence) && /^[`~]+$/.test(other));
    return [{ type: "code", language: language.trim(), text: lines.slice(at + 1, end).join("\n") }, end + 1];
  }
  if (line.startsWith("|") && TABLE_RULE.test(lines[at + 1]?.trim() ?? "")) {
    const end = firstFrom(at + 2, (other) => !other.startsWith("|"));
    return [{ type: "table", rows: [line, ...lines.slice(at + 2, end)].map(cellsOf) }, end];
  }
  return HEADING.test(line) ? [{ type: "heading", text: line.replace(HEADING, "") }, at + 1] : undefined;
}

function cellsOf(row: string): string[] {
  const inside = row.trim().replace(/^\||\|$/g, "");
  return inside.split(/(?<!\\)\|/).map((cell) => cell.trim());
}

export function spansOf(text: string): Span[] {
  // With two groups in the pattern, the parts come in threes: what lay before a match, its code and its bold.
  const types = ["plain", "code", "bold"] as const;
  return text.split(SPAN).flatMap((part, at) => (part ? { type: types[at % 3], text: part } : []));
}
