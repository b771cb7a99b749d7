import { type Format, isTable, type Path, type Table, valueAt } from "./format.ts";

/** The same for equal values, whatever the order of their keys. An empty table or list counts as absent. */
function canonical(value: unknown): string | undefined {
  if (value instanceof Date) return value.toISOString();
  if (value === null || value === undefined) return undefined;
  if (typeof value !== "object") return `${typeof value}:${JSON.stringify(String(value))}`;
  const entries = Object.entries(value).map(([key, inner]) => [JSON.stringify(key), canonical(inner)]);
  const present = entries.filter(([, inner]) => inner !== undefined);
  return present.length === 0 ? undefined : `{${present.sort().join()}}`;
}

export function isSame(a: unknown, b: unknown): boolean {
  return canonical(a) === canonical(b);
}

export function isEmpty(value: unknown): boolean {
  return canonical(value) === undefined;
}

function changed(root: unknown, [key, ...rest]: Path, value: unknown): unknown {
  if (key === undefined) return value;
  const inner = changed(valueAt(root, [key]), rest, value);
  if (typeof key === "string") return { ...(root as Table), [key]: inner };
  return (Array.isArray(root) ? root : []).toSpliced(key, 1, ...(inner === undefined ? [] : [inner]));
}

export function readTable(format: Format, text: string): Table {
  const root = format.parse(text);
  if (!isTable(root)) throw new Error("it does not hold a table of settings");
  return root;
}

/** Sets a value, or takes it out when it is undefined, and proves by parsing the result that nothing else changed. */
export function edit(format: Format, text: string, path: Path, value: unknown): string {
  const root = readTable(format, text);
  if (value !== undefined && isSame(valueAt(root, path), value)) return text;
  const edited = value === undefined ? format.drop(text, path) : format.put(text, path, value);
  try {
    if (isSame(format.parse(edited), changed(root, path, value))) return edited;
  } catch {
    // Reported below, as a fault of the edit and not of the file.
  }
  throw new Error(`its "${path[0]}" is laid out in a way that cannot be edited safely`);
}

/** Takes out a value, and the tables and lists that this leaves empty. */
export function prune(format: Format, text: string, path: Path): string {
  const edited = edit(format, text, path, undefined);
  const parent = path.slice(0, -1);
  const holder = valueAt(format.parse(edited), parent);
  const isBare = holder !== undefined && Object.keys(holder ?? {}).length === 0;
  return parent.length > 0 && isBare ? prune(format, edited, parent) : edited;
}
