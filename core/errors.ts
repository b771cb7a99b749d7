/**
 * `invalid` is wrong usage. `refused` is well-formed input that a rule turns down. `unavailable` may pass on a retry.
 * Programs match on these, so they are only ever added to.
 */
export type ErrorCode =
  | "invalid"
  | "too_large"
  | "refused"
  | "not_found"
  | "unauthorized"
  | "forbidden"
  | "conflict"
  | "mismatch"
  | "unavailable"
  | "storage"
  | "internal";

/** A failure that people may see. Its message names the action, the cause and the way out. */
export class MemoryError extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.name = "MemoryError";
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The code of a system or driver error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null | undefined)?.code;
  return typeof code === "string" ? code : undefined;
}

/** What any thrown value looks like on the way out of a process. */
export function describeError(error: unknown): { code: ErrorCode; message: string } {
  return { code: error instanceof MemoryError ? error.code : "internal", message: messageOf(error) };
}
