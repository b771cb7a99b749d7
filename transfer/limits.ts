/** What an import refuses by name, so that no file can exhaust memory or time. */
export const IMPORT_LIMITS = {
  /** Characters in a line, a CSV row, one element of a JSON list or a Markdown file. It fits a memory with its history. */
  recordLength: 64_000_000,
  nesting: 64,
  /** A gzip or zip member may unpack to this many bytes, or to `unpackedRatio` times its size if that is more. */
  unpackedBytes: 256_000_000,
  unpackedRatio: 200,
} as const;

export const TOO_LONG = `is over the limit of ${IMPORT_LIMITS.recordLength / 1e6} MB for one record`;
export const TOO_DEEP = `is nested deeper than the limit of ${IMPORT_LIMITS.nesting} levels`;
