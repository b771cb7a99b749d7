import { createHash } from "node:crypto";

/** SHA-256, in hex. */
export function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

/** Two texts are the same memory when they are equal up to case and spacing. */
export function comparable(text: string): string {
  return text.normalize("NFC").toLowerCase().replace(/\s+/g, " ").trim();
}
