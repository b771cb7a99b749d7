/** SHA-256, in hex. The module is loaded on first use, as it takes a fifth of a silent hook's time. */
export function sha256(text: string): string {
  return process.getBuiltinModule("node:crypto").createHash("sha256").update(text).digest("hex");
}

/** Two texts are the same memory when they are equal up to case and spacing. */
export function comparable(text: string): string {
  return text.normalize("NFC").toLowerCase().replace(/\s+/g, " ").trim();
}

/** A UUID that depends only on what identifies a record, so that every import on every machine gives it the same one. */
export function stableUid(...identity: unknown[]): string {
  const hex = sha256(JSON.stringify(identity));
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-8${hex.slice(13, 16)}-8${hex.slice(17, 20)}-${hex.slice(20, 32)}`;
}
