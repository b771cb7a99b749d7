/** Keys of tables and indexes of lists, from the root down. */
export type Path = readonly (string | number)[];

/** Edits one kind of settings file in place, leaving every other byte as it is. Each throws on text that it cannot. */
export interface Format {
  parse(text: string): unknown;
  /** Sets a value, making the tables and lists on its way. An index past a list's end appends. */
  put(text: string, path: Path, value: unknown): string;
  /** Takes out a value that is there. */
  drop(text: string, path: Path): string;
}

export type Table = Record<string, unknown>;

export function isTable(value: unknown): value is Table {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function valueAt(root: unknown, path: Path): unknown {
  return path.reduce((value, key) => (value as Table | null | undefined)?.[key], root);
}

/** The tables and lists that hold `value` at `path`. */
export function nested(path: Path, value: unknown): unknown {
  return path.reduceRight((inner, key) => (typeof key === "number" ? [inner] : { [key]: inner }), value);
}

export function lineEndOf(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}

export function splice(text: string, start: number, end: number, inserted = ""): string {
  return text.slice(0, start) + inserted + text.slice(end);
}

/** Adds a paragraph at the end. */
export function appendParagraph(text: string, paragraph: string): string {
  const eol = lineEndOf(text);
  const gap = text === "" ? "" : text.endsWith("\n") ? eol : eol + eol;
  return text + gap + paragraph.trimEnd().replaceAll("\n", eol) + eol;
}

/** Takes out whole lines, and the blank line that set them apart. */
export function cutParagraph(text: string, start: number, end: number): string {
  return text.slice(0, start).replace(/(?<=\n)\r?\n$/, "") + text.slice(end);
}
