import type { Context } from "hono";
import { MemoryError } from "../core/errors.ts";
import { ignoredFields } from "../core/unknown-fields.ts";
import { circumstances } from "./key-caller.ts";

/** The request's JSON object, without its nulls, which many clients send for "not given". No body is an empty one. */
export async function bodyOf(context: Context): Promise<Record<string, unknown>> {
  const value = parse(await context.req.arrayBuffer());
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    throw new MemoryError("invalid", 'The body is not a JSON object. Send one, such as {"query": "release day"}.');
  }
  return Object.fromEntries(Object.entries(value).filter(([, field]) => field !== null));
}

/** The result, with the names of any fields that played no part in it: in the route's input, or in the query string. */
export function replyWith(context: Context, result: object, given: object, checked: unknown): Response {
  const query = context.req.query();
  const known = circumstances.shape;
  // A route without a body takes its input from the query string.
  const pairs: [unknown, unknown][] = ["POST", "PUT"].includes(context.req.method)
    ? [
        [given, checked],
        [query, known],
      ]
    : [[given, { ...known, ...(checked as object) }]];
  return Response.json({ ...result, ...ignoredFields(...pairs) });
}

function parse(bytes: ArrayBuffer): unknown {
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes) || "{}");
  } catch {
    throw new MemoryError("invalid", "The body is not JSON in UTF-8. Check its quotes, commas and encoding.");
  }
}
