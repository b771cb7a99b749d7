import { IMPORT_LIMITS, TOO_DEEP, TOO_LONG } from "../limits.ts";

/** The text of one JSON value, or why it could not be cut out. */
export type Piece =
  | { readonly line: number; readonly text: string; readonly role: Role; readonly list?: string }
  | { readonly line: number; readonly error: string };

/**
 * `value` stands alone or in a top-level array. An object whose lists are streamed gives its `opening` (the fields
 * before the first list), each `element`, and last the `wrapper` itself, with those lists empty.
 */
type Role = "value" | "opening" | "element" | "wrapper";

const [NEWLINE, QUOTE, COMMA, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('\n",\\[]{}');
const SPACE = 32;
/** An object with one of these is a record, whatever lists it has. */
export const OWN_KEYS = ["content", "text", "memory", "entityType"];
const OWN_TEXT = new RegExp(`^\\{[^{]*"(?:(?:${OWN_KEYS.join("|")})"\\s*:\\s*"|type"\\s*:\\s*"entity")`);
const LIST_START = /"(\w+)"\s*:\s*\[\s*$/;

/** A value being collected. `text` is null once it has broken a limit. */
interface Open {
  readonly line: number;
  text: string | null;
  depth: number;
  /** Whether any of its lists was streamed. */
  wraps?: boolean;
}

/**
 * Cuts a stream of JSON into values that are small enough to parse, by following only strings and brackets.
 * Unlike a streaming parser it goes on after a damaged value, knows each value's line, and holds a value's size and
 * depth to their limits.
 */
export class JsonScanner {
  readonly #lists: ReadonlySet<string>;
  readonly #byLine: boolean;
  #pieces: Piece[] = [];
  #line = 1;
  #inString = false;
  #escaped = false;
  #open: Open | undefined;
  /** The list being streamed: a top-level array, or the member `name` of `wrapper`. */
  #list: { readonly name?: string; readonly wrapper?: Open } | undefined;

  /** `lists` names the members of a top-level object to stream. With `byLine`, no value goes past its line's end. */
  constructor(lists: ReadonlySet<string>, byLine: boolean) {
    this.#lists = lists;
    this.#byLine = byLine;
  }

  push(chunk: string): Piece[] {
    let start = 0;
    const keepUpTo = (end: number): void => {
      this.#append(chunk.slice(start, end));
      start = end;
    };
    for (let at = 0; at < chunk.length; at++) {
      const code = chunk.charCodeAt(at);
      const open = this.#open;
      if (code === NEWLINE) {
        // JSON has no line end inside a string, so a missing quote spoils no more than its line.
        this.#inString = this.#escaped = false;
        if (open && (this.#byLine || open.depth === 0)) {
          keepUpTo(at);
          this.#finish();
        }
        if (this.#byLine && !this.#list?.wrapper) this.#list = undefined;
        this.#line++;
      } else if (this.#inString) {
        this.#inString = this.#escaped || code !== QUOTE;
        this.#escaped = !this.#escaped && code === BACKSLASH;
      } else if (!open) {
        start = at;
        this.#between(code);
      } else if (code === QUOTE) {
        this.#inString = true;
      } else if (
        open.depth === 0 &&
        (code === OPEN_OBJECT || (this.#list && (code === COMMA || code === CLOSE_LIST)))
      ) {
        keepUpTo(at);
        this.#finish();
        this.#between(code);
      } else if (code === OPEN_OBJECT && open.depth === 2 && !this.#list) {
        keepUpTo(at);
        this.#enterListOrDescend(open);
      } else if (code === OPEN_OBJECT || code === OPEN_LIST) {
        if (++open.depth > IMPORT_LIMITS.nesting) this.#abandon(open, TOO_DEEP);
      } else if ((code === CLOSE_OBJECT || code === CLOSE_LIST) && open.depth > 0 && --open.depth === 0) {
        keepUpTo(at + 1);
        this.#finish();
      }
    }
    keepUpTo(chunk.length);
    return this.#pieces.splice(0);
  }

  end(): Piece[] {
    if (this.#list || (this.#open?.depth && !this.#byLine)) {
      const line = this.#open?.line ?? this.#line;
      if (this.#open?.text !== null) this.#pieces.push({ line, error: "is cut off: the file ends inside its JSON" });
    } else this.#finish();
    return this.#pieces.splice(0);
  }

  /** Takes a character that is outside any value. */
  #between(code: number): void {
    if (code <= SPACE || code === COMMA || code === 0xfeff) return;
    if (code === OPEN_LIST && !this.#list) {
      this.#list = {};
    } else if (code === CLOSE_LIST && this.#list) {
      this.#open = this.#list.wrapper;
      this.#list = undefined;
    } else {
      this.#open = { line: this.#line, text: "", depth: code === OPEN_OBJECT || code === OPEN_LIST ? 1 : 0 };
      this.#inString = code === QUOTE;
    }
  }

  /** Takes the brace that opens an object two levels down, which may be the first element of a list to stream. */
  #enterListOrDescend(open: Open): void {
    const name = LIST_START.exec(open.text?.slice(-200) ?? "")?.[1];
    if (name === undefined || !this.#lists.has(name) || (!open.wraps && OWN_TEXT.test(open.text ?? ""))) {
      open.depth++;
      return;
    }
    if (!open.wraps) this.#pieces.push({ line: open.line, text: `${open.text}]}`, role: "opening" });
    this.#list = { name, wrapper: { ...open, depth: 1, wraps: true } };
    this.#open = { line: this.#line, text: "", depth: 1 };
  }

  #append(text: string): void {
    const open = this.#open;
    if (!open || open.text === null) return;
    open.text += text;
    if (open.text.length > IMPORT_LIMITS.recordLength) this.#abandon(open, TOO_LONG);
  }

  #abandon(open: Open, error: string): void {
    if (open.text !== null) this.#pieces.push({ line: open.line, error });
    open.text = null;
  }

  #finish(): void {
    const open = this.#open;
    this.#open = undefined;
    if (!open || open.text === null) return;
    const list = this.#list?.name;
    const role = open.wraps ? "wrapper" : list === undefined ? "value" : "element";
    this.#pieces.push({ line: open.line, text: open.text, role, list });
  }
}
