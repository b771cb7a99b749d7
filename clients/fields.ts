/** A client's payloads and history are its own and may change, so every field is read as if it might be anything. */

/** The first of the values that is a string with something in it. */
export function textIn(...values: unknown[]): string | undefined {
  return values.find((value): value is string => typeof value === "string" && value !== "");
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
