import { codeOf, type ErrorCode, MemoryError, messageOf } from "../../core/errors.ts";

/** The SQLSTATEs with which a server that is stopping, starting or out of patience ends a session. */
const SESSION_ENDED = /^(08|57P|25P03)/;

/** By SQLSTATE, or the start of one. The first that fits is used. */
const REFUSALS: { states: RegExp; code: ErrorCode; wayOut: string }[] = [
  { states: /^28/, code: "storage", wayOut: "Check the user and the password in MEMORY_DATABASE_URL." },
  { states: /^3D000/, code: "storage", wayOut: "Create the database, or check its name in MEMORY_DATABASE_URL." },
  { states: /^42501/, code: "storage", wayOut: "Grant the user CREATE on the database, or connect as its owner." },
  {
    states: /^42P01/,
    code: "unavailable",
    wayOut: "If it is being restored, wait. If it was emptied, restart memory.",
  },
  { states: /^25006/, code: "unavailable", wayOut: "Point MEMORY_DATABASE_URL at the primary server." },
  { states: /^53100/, code: "storage", wayOut: "Free some space on the server; nothing stored before is lost." },
  { states: /^(40|53|55P03|57014)/, code: "unavailable", wayOut: "Try again." },
];

/** Only the server's own errors have a severity. The rest are the network's. */
export function isConnectionLost(error: unknown): boolean {
  if (error instanceof MemoryError) return false;
  return !(error as { severity?: string }).severity || SESSION_ENDED.test(codeOf(error) ?? "");
}

/** Keeps only the message of the driver's error, whose other fields quote rows. */
export function explain(error: unknown, address: string): MemoryError {
  if (error instanceof MemoryError) return error;
  const state = codeOf(error) ?? "";
  // The message of a data exception quotes the value, which may be somebody's text.
  const cause = state.startsWith("22") ? `a value is not valid (SQLSTATE ${state})` : messageOf(error) || state;
  if (cause.startsWith("SASL") && cause.includes("password must be")) {
    return new MemoryError("storage", `PostgreSQL at ${address} asks for a password. Add it to MEMORY_DATABASE_URL.`);
  }
  if (isConnectionLost(error)) {
    return new MemoryError(
      "unavailable",
      `Cannot reach PostgreSQL at ${address}: ${cause}. Check that it is running, and MEMORY_DATABASE_URL, then try again.`,
    );
  }
  const { code = "storage", wayOut = "Run `memory doctor`." } = REFUSALS.find(({ states }) => states.test(state)) ?? {};
  return new MemoryError(code, `PostgreSQL at ${address} refused: ${cause}. ${wayOut}`);
}
