import { MemoryError } from "../core/errors.ts";

/** What an import refuses by name, so that no file can exhaust memory or time. */
export const IMPORT_LIMITS = {
  /** Characters in a line, a CSV row, one element of a JSON list or a Markdown file. */
  recordLength: 64_000_000,
  nesting: 64,
  columns: 1_000,
  /** Characters that a CSV row may gather over several lines before its quote counts as never closed. */
  quotedLength: 4_000_000,
  /** Links that a source states are resolved at its end, so they are held until then. */
  statedLinks: 500_000,
  archivedFiles: 1_000_000,
  /** A gzip or zip member may unpack to this many bytes, or to `unpackedRatio` times its size if that is more. */
  unpackedBytes: 256_000_000,
  unpackedRatio: 200,
} as const;

export const SNAPSHOT_FORMAT = "memory-snapshot";
/** How every snapshot that we write begins. Repetitive texts pack very well, so it is exempt from the unpacked limit. */
export const SNAPSHOT_START = `{"format":"${SNAPSHOT_FORMAT}"`;

export const TOO_LONG = `is over the limit of ${IMPORT_LIMITS.recordLength / 1e6} MB for one record`;
export const TOO_DEEP = `is nested deeper than the limit of ${IMPORT_LIMITS.nesting} levels`;

export function unpackedLimit(packedSize: number): number {
  return Math.max(IMPORT_LIMITS.unpackedBytes, packedSize * IMPORT_LIMITS.unpackedRatio);
}

export function tooLargeUnpacked(): MemoryError {
  const rule = `${IMPORT_LIMITS.unpackedBytes / 1e6} MB and ${IMPORT_LIMITS.unpackedRatio} times its size`;
  return new MemoryError("too_large", `it unpacks to more than the limit of ${rule}. Unpack it first.`);
}
