import type { Context } from "hono";
import { MemoryError } from "../core/errors.ts";

/** The request's JSON object, without its nulls, which many clients send for "not given". No body is an empty one. */
export async function bodyOf(context: Context): Promise<Record<string, unknown>> {
  const value = parse(await context.req.arrayBuffer());
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    throw new MemoryError("invalid", 'The body is not a JSON object. Send one, such as {"query": "release day"}.');
  }
  return Object.fromEntries(Object.entries(value).filter(([, field]) => field !== null));
}

function parse(bytes: ArrayBuffer): unknown {
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes) || "{}");
  } catch {
    throw new MemoryError("invalid", "The body is not JSON in UTF-8. Check its quotes, commas and encoding.");
  }
}
