import { isMap, isNode, isScalar, isSeq, type Node, parseDocument, stringify } from "yaml";
import { appendParagraph, cutParagraph, type Format, lineEndOf, nested, type Path, splice } from "./format.ts";

function lineStart(text: string, offset: number): number {
  return text.lastIndexOf("\n", offset - 1) + 1;
}

/** The start of the line after a node's last value. */
function lineAfter(text: string, node: Node): number {
  const last = text.slice(0, node.range?.[1]).trimEnd().length;
  return text.indexOf("\n", last) + 1 || text.length;
}

function block(text: string, value: unknown, indent: string): string {
  const lines = stringify(value, { lineWidth: 0 }).trimEnd().split("\n");
  return lines.map((line) => indent + line + lineEndOf(text)).join("");
}

/** Where a top-level key's lines are, and its value. */
function entryOf(text: string, key: unknown): { start: number; end: number; value: unknown } | undefined {
  const root = parseDocument(text).contents;
  const pair = isMap(root) ? root.items.find((item) => isScalar(item.key) && item.key.value === key) : undefined;
  if (!pair) return undefined;
  const end = lineAfter(text, pair.value ?? pair.key);
  return { start: lineStart(text, pair.key.range[0]), end, value: pair.value };
}

function put(text: string, [key, index]: Path, value: unknown): string {
  const entry = entryOf(text, key);
  if (!entry) return appendParagraph(text, block("", nested([String(key), 0], value), ""));
  const list = entry.value;
  if (!isSeq(list) || list.flow) {
    const items = isSeq(list) ? list.toJSON().toSpliced(Number(index), 1, value) : [value];
    return splice(text, entry.start, entry.end, block(text, { [String(key)]: items }, ""));
  }
  const dash = list.range?.[0] ?? 0;
  const item = block(text, [value], text.slice(lineStart(text, dash), dash));
  const old = list.items[Number(index)];
  if (isNode(old)) return splice(text, lineStart(text, old.range?.[0] ?? 0), lineAfter(text, old), item);
  const last = list.items.at(-1);
  const end = isNode(last) ? lineAfter(text, last) : entry.end;
  return splice(text, end, end, text[end - 1] === "\n" ? item : lineEndOf(text) + item);
}

function drop(text: string, [key, index]: Path): string {
  const entry = entryOf(text, key);
  if (!entry) return text;
  if (index === undefined) return cutParagraph(text, entry.start, entry.end);
  const item = isSeq(entry.value) ? entry.value.items[Number(index)] : undefined;
  return isNode(item) ? splice(text, lineStart(text, item.range?.[0] ?? 0), lineAfter(text, item)) : text;
}

/** YAML. It edits the items of a top-level list. */
export const yaml: Format = {
  parse(text) {
    const document = parseDocument(text);
    const [error] = document.errors;
    if (error) throw new Error(`it is not valid YAML (line ${error.linePos?.[0].line})`);
    return document.toJS() ?? {};
  },
  put,
  drop,
};
