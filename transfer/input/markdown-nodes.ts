/** The top-level nodes of a Markdown text, from mdast. */
import type { Nodes } from "mdast";

/** A node with the lines that it covers, as indexes from 0. */
export interface MarkdownNode {
  readonly type: Nodes["type"];
  readonly first: number;
  readonly last: number;
  /** Of a heading. */
  readonly depth?: number;
  /** Of a list item. The items of a list within it stand in that list's place. */
  readonly children: readonly MarkdownNode[];
}

/** Text is taken from the source, so only blocks need parsing. */
const INLINE = [
  ...["attention", "autolink", "characterEscape", "characterReference", "codeText", "definition", "hardBreakEscape"],
  ...["htmlText", "labelEnd", "labelStartImage", "labelStartLink"],
];
/** The parser's time grows with the square of the lists in a text, so it gets about this many characters at a time. */
const WINDOW = 4_096;
/** For that reason too, a list item or quotation that is longer than this ends there, and the rest stands alone. */
const LONGEST_CONTAINER = 32_768;
/** And a line that opens this many lists or quotations is plain text. */
const TOO_NESTED = /^(?:[ \t]{0,4}(?:>|[-+*][ \t]|\d{1,9}[.)][ \t])){16}/;

function nodesIn(parent: Nodes, offset: number): MarkdownNode[] {
  if (parent.type !== "root" && parent.type !== "list" && parent.type !== "listItem") return [];
  return parent.children.flatMap((node): MarkdownNode[] => {
    const children = nodesIn(node, offset);
    if (node.type === "list" || !node.position) return children;
    const [first, last] = [node.position.start.line + offset - 1, node.position.end.line + offset - 1];
    return [{ type: node.type, first, last, depth: node.type === "heading" ? node.depth : undefined, children }];
  });
}

/** The nodes of some lines, in order. The items of a list stand in its place. */
export async function markdownNodes(lines: readonly string[]): Promise<MarkdownNode[]> {
  const { fromMarkdown } = await import("mdast-util-from-markdown");
  const all: MarkdownNode[] = [];
  for (let [from, size] = [0, WINDOW]; from < lines.length; ) {
    let to = from;
    for (let length = 0; to < lines.length && length < size; ) length += lines[to++].length + 1;
    // Text that was copied from a web page has no-break spaces after its bullets.
    const window = lines
      .slice(from, to)
      .map((line) => line.replaceAll("\u00A0", " "))
      .map((line) => (TOO_NESTED.test(line) ? "text" : line));
    const nodes = nodesIn(fromMarkdown(window.join("\n"), { extensions: [{ disable: { null: INLINE } }] }), from);

    // The last node may go on past the window, so the next window starts with it.
    const isCut = nodes.length === 1 && /^(?:listItem|blockquote)$/.test(nodes[0].type) && size >= LONGEST_CONTAINER;
    const next = (to === lines.length || isCut ? undefined : nodes.pop())?.first ?? to;
    for (const node of nodes) all.push(node);
    [from, size] = [next, next === from ? size * 2 : WINDOW];
  }
  // An item with a fence that is never closed reaches into the line of the node that ends it.
  return all.map((node, at) => ({ ...node, last: Math.min(node.last, (all[at + 1]?.first ?? lines.length) - 1) }));
}
