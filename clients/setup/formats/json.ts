import { findNodeAtLocation, type Node, type ParseError, parse, parseTree, printParseErrorCode } from "jsonc-parser";
import { type Format, lineEndOf, nested, type Path, splice } from "./format.ts";

const LENIENT = { allowTrailingComma: true, allowEmptyContent: true };
const COMMA_AHEAD = /(?:\s|\/\/.*$|\/\*(?:[^*]|\*(?!\/))*\*\/)*,/my;

function endOf(node: Node): number {
  return node.offset + node.length;
}

function commaAfter(text: string, node: Node): number | undefined {
  COMMA_AHEAD.lastIndex = endOf(node);
  return COMMA_AHEAD.test(text) ? COMMA_AHEAD.lastIndex - 1 : undefined;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";
}

function indentUnit(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
}

function render(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentUnit(text)).replaceAll("\n", lineEndOf(text) + indent);
}

/** The library's own `modify` reformats the lines around an edit, so that removal could not undo it. */
function append(text: string, parent: Node, key: string | number, value: unknown): string {
  if (parent.type !== (typeof key === "number" ? "array" : "object")) {
    throw new Error(`it has ${parent.type === "null" ? "null" : `a ${parent.type}`} where "${key}" belongs`);
  }
  const last = parent.children?.at(-1);
  const name = typeof key === "number" ? "" : `${JSON.stringify(key)}: `;
  const spansLines = text.slice(parent.offset, endOf(parent)).includes("\n");
  const outer = indentAt(text, parent.offset);
  const indent = last ? indentAt(text, last.offset) : outer + indentUnit(text);
  const eol = lineEndOf(text);
  const at = text.slice(0, endOf(parent) - 1).trimEnd().length;
  const member =
    last && !spansLines ? ` ${name}${JSON.stringify(value)}` : eol + indent + name + render(text, value, indent);
  if (!last) return splice(text, at, at, spansLines ? member : member + eol + outer);
  if (commaAfter(text, last) !== undefined) return splice(text, at, at, `${member},`);
  return splice(splice(text, at, at, member), endOf(last), endOf(last), ",");
}

function put(text: string, path: Path, value: unknown): string {
  const root = parseTree(text, [], LENIENT);
  if (!root) return `${text.trim() === "" ? "" : `${text}\n`}${render(text, nested(path, value), "")}\n`;
  let node = root;
  for (const [depth, key] of path.entries()) {
    const child = findNodeAtLocation(node, [key]);
    if (!child) return append(text, node, key, nested(path.slice(depth + 1), value));
    node = child;
  }
  return splice(text, node.offset, endOf(node), render(text, value, indentAt(text, node.offset)));
}

function drop(text: string, path: Path): string {
  const root = parseTree(text, [], LENIENT);
  const found = root && findNodeAtLocation(root, [...path]);
  const member = found?.parent?.type === "property" ? found.parent : found;
  const parent = member?.parent;
  if (!member || !parent?.children) return text;
  const before = text.slice(0, member.offset).trimEnd().length;
  const ownComma = commaAfter(text, member);
  const rest = ownComma === undefined ? text : splice(text, ownComma, ownComma + 1);
  const around = rest.slice(parent.offset + 1, before) + rest.slice(endOf(member)).replace(/[\]}].*/s, "");
  if (around.trim() === "") return splice(text, parent.offset + 1, endOf(parent) - 1);
  // The line end after a comment must stay, or the comment would swallow what follows.
  const sharesLine = /^[ \t]*\S/.test(rest.slice(endOf(member))) && text.slice(before, member.offset).includes("\n");
  const cut = splice(rest, sharesLine ? member.offset : before, endOf(member));
  const previous = parent.children[parent.children.indexOf(member) - 1];
  const spareComma = previous && ownComma === undefined ? commaAfter(text, previous) : undefined;
  return spareComma === undefined ? cut : splice(cut, spareComma, spareComma + 1);
}

/** JSON, with comments and trailing commas allowed. */
export const json: Format = {
  parse(text) {
    const errors: ParseError[] = [];
    const value = parse(text, errors, LENIENT);
    const [error] = errors;
    if (!error) return value ?? {};
    const line = text.slice(0, error.offset).split("\n").length;
    throw new Error(`it is not valid JSON (${printParseErrorCode(error.error)} on line ${line})`);
  },
  put,
  drop,
};
