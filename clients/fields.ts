/** A client's payloads and history are its own and may change, so every field is read as if it might be anything. */

/** The first of the values that is a string with something in it. */
export function textIn(...values: unknown[]): string | undefined {
  return values.find((value): value is string => typeof value === "string" && value !== "");
}

/** An id or the name of a type, which may be a number. Anything else has none. */
export function labelIn(value: unknown): string {
  return typeof value === "string" || typeof value === "number" ? String(value) : "";
}

export function objectIn(value: unknown): Record<string, unknown> {
  return typeof value === "object" && value !== null ? (value as Record<string, unknown>) : {};
}

export function listIn(value: unknown): Record<string, unknown>[] {
  return Array.isArray(value) ? value.map(objectIn) : [];
}

/** Undefined for a line that is torn or damaged. */
export function parsedIn(json: string): Record<string, unknown> | undefined {
  try {
    return objectIn(JSON.parse(json));
  } catch {
    return undefined;
  }
}

/** A time that a date can hold, else `fallback`. */
export function timeIn(value: unknown, fallback: number): number {
  const time = typeof value === "number" ? value : Date.parse(textIn(value) ?? "");
  return time > 0 && time < Date.UTC(10_000, 0) ? Math.round(time) : fallback;
}

/** An object, whether it is given as it is or as JSON. */
export function fieldsIn(value: unknown): Record<string, unknown> | undefined {
  return typeof value === "string" ? parsedIn(value) : objectIn(value);
}

/** A message's text, whether it is a string or a list of parts. Thoughts, calls and images are no part of it. */
export function wordsIn(content: unknown): string {
  const parts = (Array.isArray(content) ? content : [content]).flatMap((part) => {
    const { type = "text", text, thought } = objectIn(part);
    return textIn(part, /^(?:\w+_)?text$/i.test(textIn(type) ?? "") && !thought && text) ?? [];
  });
  return parts.join("\n");
}

/** A path from a `file:` address or from the path of one, which on Windows has a slash before its drive. */
export function pathIn(value: unknown): string | undefined {
  const text = textIn(value);
  const path = text?.startsWith("file://") ? decoded(text.replace(/^file:\/\/(?=\/)|^file:/, "")) : text;
  return path?.replace(/^\/(?=[a-z]:(?:[\\/]|$))/i, "");
}

function decoded(address: string): string {
  try {
    return decodeURIComponent(address);
  } catch {
    return address;
  }
}

/** A list or an object that a client has turned into JSON. Any other value is as it is. */
export function valueIn(value: unknown): unknown {
  return (typeof value === "string" && /^[[{]/.test(value) && parsedIn(value)) || value;
}
