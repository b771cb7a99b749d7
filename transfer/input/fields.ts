/** An object from a file. Any of its values may be anything. */
export type Fields = Readonly<Record<string, unknown>>;

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Whether a value is more than null, an empty text, an empty list or an empty object. */
export function holdsSomething(value: unknown): boolean {
  return typeof value === "object" ? Object.keys(value ?? {}).length > 0 : value !== undefined && value !== "";
}

/** An object as it is, and anything else as an empty one. */
export function fieldsOf(value: unknown): Fields {
  return isFields(value) ? value : {};
}
