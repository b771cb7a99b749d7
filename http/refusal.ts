import type { Context } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { describeError, type ErrorCode } from "../core/errors.ts";

export const STATUSES = {
  invalid: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  refused: 422,
  rate_limited: 429,
  internal: 500,
  mismatch: 500,
  storage: 500,
  unavailable: 503,
} as const satisfies Record<ErrorCode | "rate_limited", ContentfulStatusCode>;

/** The key has had its share for now. */
export class RateLimited extends Error {
  readonly seconds: number;

  constructor(cause: string, waitMs: number) {
    const seconds = Math.ceil(waitMs / 1000);
    super(`${cause}. Try again in ${seconds} s.`);
    this.seconds = seconds;
  }
}

/** Every failure has the body that `--json` prints for one. */
export function refuse(context: Context, code: keyof typeof STATUSES, message: string, retrySeconds = 1): Response {
  if (code === "unauthorized") context.header("WWW-Authenticate", 'Bearer realm="memory"');
  if (code === "rate_limited" || code === "unavailable") context.header("Retry-After", String(retrySeconds));
  return context.json({ error: { code, message } }, STATUSES[code]);
}

/** For `app.onError`. */
export function refuseThrown(error: unknown, context: Context): Response {
  if (error instanceof RateLimited) return refuse(context, "rate_limited", error.message, error.seconds);
  const { code, message } = describeError(error);
  return refuse(context, code, message);
}
