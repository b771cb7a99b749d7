/** The Ebbinghaus curve of a row: min(1, peak × e^(−rate × days since `accessedAt`)). */
export interface Decay {
  readonly peak: number;
  readonly rate: number;
  readonly accessedAt: number;
}

/** The arrays are the scanner's own, and hold only until its next call. Masked rows read as zero. */
export interface Scan {
  readonly cosines: Float32Array;
  readonly strengths: Float32Array;
  /** The best rows, best first; of equals, the earlier. */
  readonly top: Int32Array;
  /** The number of rows that the mask let through, and the sum and sum of squares of their cosines. */
  readonly count: number;
  readonly sum: number;
  readonly squares: number;
}

/** A matrix of vectors, held as int8 and scanned exactly. */
export interface Scanner {
  readonly width: number;
  readonly rows: number;
  /** Overwrites a row, or adds one when `row` is `rows`. */
  write(row: number, vector: Float32Array): void;
  setDecay(row: number, decay: Decay): void;
  /** A row's vector, to int8 precision. */
  read(row: number): Float32Array;
  /** The mean of some rows' vectors. */
  mean(rows: readonly number[]): Float32Array;
  /** `mask` has one byte for each row; zero leaves the row out. */
  scan(query: Float32Array, mask: Uint8Array, now: number, k: number): Scan;
  /** The matrix as bytes for `load`. They hold only until the next call. */
  save(): Uint8Array;
  load(bytes: Uint8Array): void;
}
