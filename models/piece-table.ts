/** One piece of a word, and its token id. */
export type Piece = [text: string, id: number];

/** SentencePiece's penalty for a character that no piece covers, below the score of the rarest piece. */
const UNKNOWN_PENALTY = 10;

/**
 * Lays a Unigram vocabulary out for `PieceTable`, with its pieces in sorted order: their count, the lowest score, where
 * each one starts (and the last ends), their ids, their scores, and then their text in UTF-16.
 */
export function packPieces(vocabulary: readonly [text: string, score: number][]): Uint8Array {
  const pieces = vocabulary
    .map(([text, score], id) => ({ text, score, id }))
    .sort((a, b) => (a.text < b.text ? -1 : 1));
  const starts = new Uint32Array(pieces.length + 1);
  for (const [at, { text }] of pieces.entries()) starts[at + 1] = starts[at] + text.length;
  const columns = [
    Uint32Array.of(pieces.length),
    Float32Array.of(pieces.reduce((lowest, { score }) => Math.min(lowest, score), 0)),
    starts,
    Uint32Array.from(pieces, ({ id }) => id),
    Float32Array.from(pieces, ({ score }) => score),
  ];
  const text = Buffer.from(pieces.map((piece) => piece.text).join(""), "utf16le");
  return Buffer.concat([...columns.map(({ buffer }) => new Uint8Array(buffer)), text]);
}

/**
 * A Unigram vocabulary that is searched where it lies. The tokenizer library builds a trie instead, which for 250,000
 * pieces takes over a second and 100 MB in every thread.
 */
export class PieceTable {
  readonly #starts: Uint32Array;
  readonly #ids: Uint32Array;
  readonly #scores: Float32Array;
  readonly #text: Uint16Array;
  readonly #unknownScore: number;

  constructor({ buffer, byteOffset, byteLength }: Uint8Array) {
    const [count] = new Uint32Array(buffer, byteOffset, 1);
    const end = (view: ArrayBufferView): number => view.byteOffset + view.byteLength;
    const lowest = new Float32Array(buffer, byteOffset + 4, 1);
    this.#unknownScore = lowest[0] - UNKNOWN_PENALTY;
    this.#starts = new Uint32Array(buffer, end(lowest), count + 1);
    this.#ids = new Uint32Array(buffer, end(this.#starts), count);
    this.#scores = new Float32Array(buffer, end(this.#ids), count);
    this.#text = new Uint16Array(buffer, end(this.#scores), (byteOffset + byteLength - end(this.#scores)) / 2);
  }

  /** The likeliest way to cut a word into pieces (Viterbi). A character that no piece covers gets `unknownId`. */
  segment(word: string, unknownId: number): Piece[] {
    const best: { score: number; start: number; id: number }[] = [{ score: 0, start: 0, id: unknownId }];
    const offer = (start: number, end: number, id: number, gain: number): void => {
      const score = best[start].score + gain;
      if (best[end] === undefined || score > best[end].score) best[end] = { score, start, id };
    };

    let start = 0;
    for (const character of word) {
      const matches = this.#prefixesOf(word, start);
      for (const at of matches) offer(start, start + this.#lengthOf(at), this.#ids[at], this.#scores[at]);
      const isCovered = matches.length > 0 && this.#lengthOf(matches[0]) === character.length;
      if (!isCovered) offer(start, start + character.length, unknownId, this.#unknownScore);
      start += character.length;
    }

    const pieces: Piece[] = [];
    for (let end = word.length; end > 0; end = best[end].start)
      pieces.push([word.slice(best[end].start, end), best[end].id]);
    return pieces.reverse();
  }

  /** The places of the pieces that `word` continues with at `start`, shortest first. */
  #prefixesOf(word: string, start: number): number[] {
    const matches: number[] = [];
    let [low, high] = [0, this.#ids.length];
    for (let depth = 0; start + depth < word.length && low < high; depth++) {
      const unit = word.charCodeAt(start + depth);
      low = this.#firstFrom(unit, depth, low, high);
      high = this.#firstFrom(unit + 1, depth, low, high);
      if (low < high && this.#lengthOf(low) === depth + 1) matches.push(low);
    }
    return matches;
  }

  /** Among pieces that agree up to `depth`, the first whose code unit there is at least `unit`. */
  #firstFrom(unit: number, depth: number, from: number, to: number): number {
    let [low, high] = [from, to];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.#lengthOf(middle) <= depth || this.#text[this.#starts[middle] + depth] < unit) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  #lengthOf(at: number): number {
    return this.#starts[at + 1] - this.#starts[at];
  }
}
