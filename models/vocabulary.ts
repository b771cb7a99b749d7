/**
 * A byte-level BPE vocabulary that is searched where it lies. The tokenizer library would parse 25 MB of JSON into maps,
 * in every thread. No list of merges is needed: in this kind of vocabulary any two tokens that spell a third may merge,
 * and the lowest id goes first.
 */

/** One piece of a word, and its token id. */
export type Piece = [text: string, id: number];

/** In bytes. The time to merge grows with the square of a word's length, so a longer one is taken in parts. */
const LONGEST_WORD = 600;
const MISSING = Number.POSITIVE_INFINITY;

/** The tokens in sorted order: their count, where each one starts (and the last ends), their ids, and their text in UTF-16. */
export function packVocabulary(ids: Record<string, number>): Uint8Array {
  const texts = Object.keys(ids).sort();
  const starts = new Uint32Array(texts.length + 1);
  for (const [at, text] of texts.entries()) starts[at + 1] = starts[at] + text.length;
  const columns = [Uint32Array.of(texts.length), starts, Uint32Array.from(texts, (text) => ids[text])];
  return Buffer.concat([
    ...columns.map(({ buffer }) => new Uint8Array(buffer)),
    Buffer.from(texts.join(""), "utf16le"),
  ]);
}

export class Vocabulary {
  readonly #starts: Uint32Array;
  readonly #ids: Uint32Array;
  readonly #text: Uint16Array;

  constructor({ buffer, byteOffset, byteLength }: Uint8Array) {
    const [count] = new Uint32Array(buffer, byteOffset, 1);
    const end = (view: ArrayBufferView): number => view.byteOffset + view.byteLength;
    this.#starts = new Uint32Array(buffer, byteOffset + 4, count + 1);
    this.#ids = new Uint32Array(buffer, end(this.#starts), count);
    this.#text = new Uint16Array(buffer, end(this.#ids), (byteOffset + byteLength - end(this.#ids)) / 2);
  }

  /** Cuts a word, spelt with one character for each byte, into tokens. */
  segment(word: string): Piece[] {
    if (word.length > LONGEST_WORD)
      return [...this.segment(word.slice(0, LONGEST_WORD)), ...this.segment(word.slice(LONGEST_WORD))];
    const whole = this.#idOf(word);
    if (whole !== MISSING) return [[word, whole]];

    const pieces = Array.from(word, (byte): Piece => [byte, this.#idOf(byte)]);
    const mergedId = (at: number): number =>
      at + 1 < pieces.length ? this.#idOf(pieces[at][0] + pieces[at + 1][0]) : MISSING;
    const merged = pieces.map((_, at) => mergedId(at));
    for (;;) {
      let best = 0;
      for (let at = 1; at < merged.length; at++) {
        // Of two ways to spell one token, the one whose left part has the lower id goes first.
        if (merged[at] < merged[best] || (merged[at] === merged[best] && pieces[at][1] < pieces[best][1])) best = at;
      }
      if (merged[best] === MISSING) return pieces.filter(([, id]) => id !== MISSING);
      pieces.splice(best, 2, [pieces[best][0] + pieces[best + 1][0], merged[best]]);
      merged.splice(best, 2, mergedId(best));
      if (best > 0) merged[best - 1] = mergedId(best - 1);
    }
  }

  #idOf(token: string): number {
    let [low, high] = [0, this.#ids.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      const order = this.#compare(middle, token);
      if (order === 0) return this.#ids[middle];
      if (order < 0) low = middle + 1;
      else high = middle;
    }
    return MISSING;
  }

  #compare(at: number, token: string): number {
    const start = this.#starts[at];
    const length = this.#starts[at + 1] - start;
    for (let i = 0; i < length && i < token.length; i++) {
      const difference = this.#text[start + i] - token.charCodeAt(i);
      if (difference !== 0) return difference;
    }
    return length - token.length;
  }
}
