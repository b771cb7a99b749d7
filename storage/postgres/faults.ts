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

/** Failures to set up TLS, by the error's code and message. The server is running, and trying again will not help. */
const TLS_FAULTS: { signs: RegExp; wayOut: string }[] = [
  {
    signs: /^(\w*SELF_SIGNED_CERT|UNABLE_TO_(GET_ISSUER|VERIFY))/,
    wayOut:
      "The certificate is checked even with sslmode=require. In MEMORY_DATABASE_URL, add sslrootcert=/path/to/ca.pem to trust its authority, or uselibpqcompat=true beside sslmode=require to encrypt without checking.",
  },
  {
    signs: /^ERR_TLS_CERT_ALTNAME/,
    wayOut:
      "In MEMORY_DATABASE_URL, use the host that the certificate names, or sslmode=verify-ca with uselibpqcompat=true and sslrootcert.",
  },
  {
    signs: /^CERT_(HAS_EXPIRED|NOT_YET_VALID)/,
    wayOut: "Renew the server's certificate, or check this machine's clock.",
  },
  {
    signs: /does not support SSL/,
    wayOut: "Turn on ssl on the server, or set sslmode=disable in MEMORY_DATABASE_URL.",
  },
  {
    signs: /^E(NOENT|ACCES|ISDIR) .*\b(open|read)\b/,
    wayOut: "Give sslrootcert, sslcert and sslkey as absolute paths of readable files.",
  },
  { signs: /^28000 .*no encryption/, wayOut: "If it only takes TLS, add sslmode=verify-full to MEMORY_DATABASE_URL." },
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
  const tls = TLS_FAULTS.find(({ signs }) => signs.test(`${state} ${cause}`));
  if (tls) return new MemoryError("storage", `Cannot connect to PostgreSQL at ${address}: ${cause}. ${tls.wayOut}`);
  if (isConnectionLost(error)) {
    return new MemoryError(
      "unavailable",
      `Cannot reach PostgreSQL at ${address}: ${cause}. Check that it is running, and MEMORY_DATABASE_URL, then try again.`,
    );
  }
  const { code = "storage", wayOut = "Run `memory doctor`." } = REFUSALS.find(({ states }) => states.test(state)) ?? {};
  return new MemoryError(code, `PostgreSQL at ${address} refused: ${cause}. ${wayOut}`);
}
