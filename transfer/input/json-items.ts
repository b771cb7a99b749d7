import { type ParseError, parse as parseWithComments } from "jsonc-parser";
import { type Fields, fieldsOf, isFields } from "./fields.ts";
import { JsonScanner, OWN_KEYS, type Piece } from "./json-scanner.ts";

/** One record of a JSON file: a line, an element of an array, or an element of a list such as `{"memories": […]}`. */
export interface JsonItem {
  readonly line: number;
  readonly value: unknown;
  /** The name of the list that holds it. */
  readonly list?: string;
  /** The object around that list; at least its fields that come before the first list. */
  readonly wrapper: Fields;
}

/** Follows the items of a wrapper, with all of its other fields. */
export interface JsonWrapper {
  readonly line: number;
  readonly wrapper: Fields;
}

export type JsonEvent = JsonItem | JsonWrapper | { readonly line: number; readonly error: string };

/** The members under which exports keep their records. */
const LISTS = new Set([
  ...["memories", "results", "records", "items", "data", "entries", "notes", "facts", "messages", "conversations"],
  ...["entities", "relations", "observations", "sessions", "summaries", "prompts"],
  ...["memory_history", "memory_archive", "agent_registrations", "user_activity"],
]);

function unfenced(text: string): string {
  return text.replace(/^\s*```\w*/, "");
}

/** Whether a text starts as JSON does, unlike `[2026-05-08] a note` or `[[A link]]`, or mostly has objects for lines. */
export function looksLikeJson(start: string): boolean {
  if (/^\s*(?:\{\s*["}]|\[\s*(?:[{"]|\]\s*$|\[\s*[[{"]))/.test(unfenced(start))) return true;
  const lines = start.split("\n", 20).filter((line) => line.trim());
  return lines.length > 0 && lines.filter((line) => line.startsWith('{"')).length >= lines.length / 2;
}

/** Whether each line holds whole values, so that damage can be confined to its line. */
function isJsonLines(start: string): boolean {
  const [first = "", second = "", third = ""] = unfenced(start).trimStart().split(/\n+/, 3);
  if (first.startsWith("[")) return false;
  const isWhole = (line: string): boolean => /^\s*\{.*\}\s*$/.test(line);
  if (isWhole(first) || (isWhole(second) && (!third || isWhole(third)))) return true;
  return !/[{[,]\s*$/.test(first) && !/^\s|^[{[]\s*$/.test(second);
}

const STRING_OR_NAN = /"[^"\\]*(?:\\.?[^"\\]*)*"?|NaN|-?Infinity/g;
const NOT_JSON = Symbol("not JSON");

/** People leave trailing commas, comments and a chat's code fence in JSON, and Python writes NaN. */
function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    const mended = unfenced(text).replace(STRING_OR_NAN, (match) => (match.startsWith('"') ? match : "null"));
    const errors: ParseError[] = [];
    const value = parseWithComments(mended, errors, { allowTrailingComma: true, allowEmptyContent: true });
    return errors.length === 0 ? value : NOT_JSON;
  }
}

function isRecord(value: unknown): boolean {
  return !isFields(value) || value.type === "entity" || OWN_KEYS.some((key) => key in value);
}

/** The lists that the scanner leaves in a wrapper: empty ones, and those of strings. */
function listsIn(value: Fields): [string, unknown[]][] {
  return Object.entries(value).filter(
    (pair): pair is [string, unknown[]] => LISTS.has(pair[0]) && Array.isArray(pair[1]),
  );
}

/** The names of a wrapper's lists that give no items, as no export is known to keep its records there. */
export function unreadLists(wrapper: Fields): string[] {
  return Object.keys(wrapper).filter((name) => !LISTS.has(name) && Array.isArray(wrapper[name]));
}

/** Reads JSON Lines, arrays and wrapped lists alike, a record at a time. `start` is the text's beginning, and `names` are those of the lists. */
export async function* readJson(
  chunks: AsyncIterable<string>,
  start: string,
  names = LISTS,
): AsyncGenerator<JsonEvent> {
  const scanner = new JsonScanner(names, isJsonLines(start));
  let opening: Fields = {};

  function* eventsOf(piece: Piece): Generator<JsonEvent> {
    if ("error" in piece) return yield piece;
    const { line, role, list } = piece;
    const value = parse(piece.text);
    if (role === "opening") opening = fieldsOf(value);
    else if (value === NOT_JSON) yield { line, error: "is not JSON" };
    else if (role === "element") yield { line, value, list, wrapper: opening };
    else if (value !== undefined) {
      const wrapper = isRecord(value) ? {} : fieldsOf(value);
      const lists = listsIn(wrapper);
      if (lists.length === 0) return yield { line, value, wrapper: {} };
      for (const [list, values] of lists) for (const value of values) yield { line, value, list, wrapper };
      yield { line, wrapper };
    }
  }

  for await (const chunk of chunks) {
    for (const piece of scanner.push(chunk)) for (const event of eventsOf(piece)) yield event;
  }
  for (const piece of scanner.end()) yield* eventsOf(piece);
}
