/**
 * Cuts Markdown into blocks that each make sense alone. A list item may mean the opposite without what stands above
 * it, so a lead-in ("**Never:**") stays with its list, and every block knows its headings.
 */
import { type MarkdownNode, markdownNodes } from "./markdown-nodes.ts";

/** A paragraph or a top-level list item, with what belongs to it: nested items, code, and what it introduces. */
export interface Block {
  readonly line: number;
  /** Without its bullet. */
  readonly text: string;
  readonly isItem: boolean;
  /** All that it stands under, the outermost first. */
  readonly headings: readonly string[];
}

/** The first paragraph of a list item, at any depth. */
export interface Item {
  readonly line: number;
  readonly lastLine: number;
  /** Its headings, its lead-in and the items that it is nested in. */
  readonly context: readonly string[];
}

export interface Outline {
  readonly blocks: Block[];
  readonly items: Item[];
  /** The lines of the headings that have nothing under them, and so are in no block. */
  readonly bareHeadings: number[];
}

/** A node with its text. */
interface Piece extends MarkdownNode {
  readonly text: string;
}

const BULLET = /^\s*(?:[-*+]|\d+[.)])(?:[ \t\u00A0]+|(?=\n)|$)/;
const COLON = /[:：][*_` \t]{0,8}$/;
const EMPHASISED = /^\s*(\*{1,3}|_{1,3})[^*_\s][^*]*\1$/;
const SENTENCE_END = /[.!。！][*_`"')]{0,8}$/;
const POINTS_AHEAD = /\b(?:following|follows|below|these|this list)\b/i;
const COMMENT = /<!--(?:(?!<!--).)*?-->/gs;
const ONLY_TAGS = /^(?:\s*<\/?[\w-]+\s?\/?>){1,20}$/;
/** `@docs/setup.md` brings in another file and says nothing itself. */
export const INCLUDES = /^@\S+(?:\s+@\S+){0,50}$/;

function lastLineOf({ text }: Piece): string {
  return text.slice(text.lastIndexOf("\n") + 1);
}

/** Whether a piece ends by saying that more is to come. */
function announces(piece: Piece): boolean {
  return piece.type !== "code" && [COLON, EMPHASISED].some((pattern) => pattern.test(lastLineOf(piece)));
}

function indentOf({ text }: Piece): number {
  return text.length - text.trimStart().length;
}

/** "-", or "." for "12.". */
function markerOf({ text }: Piece): string | undefined {
  return BULLET.exec(text)?.[0].trim().at(-1);
}

/** Only a finished sentence, set apart from the list, that does not point to it, is no lead-in. */
function leadsIn(paragraph: Piece, item: Piece): boolean {
  const { text, last } = paragraph;
  if (INCLUDES.test(text)) return false;
  return item.first === last + 1 || announces(paragraph) || !SENTENCE_END.test(text) || POINTS_AHEAD.test(text);
}

/** Whether a list item belongs to the pieces before it. */
function continuesWithItem(group: readonly Piece[], item: Piece): boolean {
  const [head, follower = item] = group;
  if (head.type !== "listItem") {
    const previous = group.findLast(({ type }) => type !== "code") ?? head;
    return previous.type === "listItem" || (previous.type !== "code" && leadsIn(previous, item));
  }
  // An item may lead in too, where its list was typed without indenting it.
  if (follower.type !== "listItem" || markerOf(item) !== markerOf(follower)) return false;
  if (markerOf(item) === markerOf(head)) return announces(head) && !COLON.test(item.text.split("\n", 1)[0]);
  return announces(head) || EMPHASISED.test(head.text.replace(BULLET, ""));
}

function continues(group: readonly Piece[], piece: Piece): boolean {
  const [head, previous] = [group[0], group[group.length - 1]];
  if (piece.type === "code" || indentOf(piece) > indentOf(head) + 1) return true;
  if (piece.type === "listItem") return continuesWithItem(group, piece);
  return piece.first === previous.last + 1 || (previous.type !== "listItem" && announces(previous));
}

function pieceOf(node: MarkdownNode, lines: readonly string[]): Piece {
  const text = lines
    .slice(node.first, node.last + 1)
    .join("\n")
    .trimEnd();
  if (node.type === "html") return { ...node, text: text.replace(COMMENT, "").trim() };
  if (node.type !== "heading") return { ...node, text };
  if (node.first === node.last) return { ...node, text: text.replace(/^\s*#+|\s#+$/g, "").trim() };
  // A line of dashes makes a heading of the text above it, though it is often meant as a rule under a paragraph.
  const above = text.slice(0, text.lastIndexOf("\n")).trim();
  return { ...node, text: above, type: above.includes("\n") || SENTENCE_END.test(above) ? "paragraph" : "heading" };
}

function* itemsOf(
  node: MarkdownNode,
  context: readonly string[],
  lines: readonly string[],
  offset: number,
): Generator<Item> {
  const [opening] = node.children;
  const own = opening?.type === "paragraph" ? [lines[opening.first].replace(BULLET, "")] : [];
  if (own.length > 0) yield { line: opening.first + offset, lastLine: opening.last + offset, context };
  for (const child of node.children) yield* itemsOf(child, [...context, ...own], lines, offset);
}

/** Headings, rules and comments are not blocks. `firstLine` is the number of the text's first line. */
export async function outlineOf(text: string, firstLine: number): Promise<Outline> {
  const lines = text.split("\n");
  const groups: { pieces: Piece[]; headings: string[] }[] = [];
  const items: Item[] = [];
  const bare = new Set<Piece>();
  let headings: Piece[] = [];
  let open: (typeof groups)[number] | undefined;
  let leadIn: string[] = [];
  for (const node of await markdownNodes(lines)) {
    const piece = pieceOf(node, lines);
    if (piece.type === "heading") {
      headings = [...headings.filter(({ depth = 0 }) => depth < (piece.depth ?? 0)), piece];
      bare.add(piece);
    }
    if (piece.type === "heading" || piece.type === "thematicBreak") open = undefined;
    else if (piece.text.replace(BULLET, "")) {
      if (!open || !continues(open.pieces, piece)) {
        open = { pieces: [], headings: headings.map(({ text }) => text).filter(Boolean) };
        groups.push(open);
        leadIn = [];
      }
      open.pieces.push(piece);
      for (const heading of headings) bare.delete(heading);
      for (const item of itemsOf(piece, [...open.headings, ...leadIn], lines, firstLine)) items.push(item);
      if (announces(piece)) leadIn = [lastLineOf(piece).replace(BULLET, "").trim()];
    }
  }
  const blocks = groups.map(({ pieces, headings }): Block => {
    const [{ first, type }] = pieces;
    const text = pieces.map(({ text }) => text).join("\n");
    const isItem = type === "listItem";
    return { line: first + firstLine, text: (isItem ? text.replace(BULLET, "") : text).trim(), isItem, headings };
  });
  return {
    blocks: blocks.filter(({ text }) => text && !ONLY_TAGS.test(text)),
    items,
    bareHeadings: [...bare].map(({ first }) => first + firstLine),
  };
}

/** Some headings on one line: "Never: Git". */
export function joinHeadings(headings: readonly string[]): string {
  return [...new Set(headings)].map((heading) => heading.replace(/[:：]([*_]{0,3})$/, "$1")).join(": ");
}

/** A text under its headings, which often are what gives it a subject: "Never: Git: Force-push". */
export function headed(headings: readonly string[], text: string): string {
  return headings.length > 0 ? `${joinHeadings(headings)}: ${text}` : text;
}
