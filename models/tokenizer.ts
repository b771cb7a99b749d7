import { Model, Tokenizer } from "@huggingface/tokenizers";
import { Vocabulary } from "./vocabulary.ts";

/** A model's input. `types` is 1 for the second text of a pair. */
export interface Tokens {
  ids: number[];
  types: number[];
}

/** Few tokens are longer, so text past this many characters a token would be cut off anyway, and is never read. */
const CHARACTERS_PER_TOKEN = 16;

/** Turns text into at most `limit` tokens. What is cut is text, never the tokens that open and close it. */
export class LimitedTokenizer {
  readonly #tokenizer: Tokenizer;
  readonly #limit: number;

  /** `vocabulary` is that of a BPE definition, packed at build time. */
  constructor(definition: object, limit: number, vocabulary?: Uint8Array) {
    this.#tokenizer = new Tokenizer(definition, {});
    this.#limit = limit;
    const { model } = this.#tokenizer;
    if (vocabulary && model) this.#tokenizer.model = new PackedBpe(model, new Vocabulary(vocabulary));
  }

  encode(text: string): Tokens {
    return this.#frame(this.#split(text), null);
  }

  /** The query may take up half of the room. */
  encodePairs(query: string, passages: readonly string[]): Tokens[] {
    const first = this.#split(query).slice(0, this.#limit / 2);
    return passages.map((passage) => this.#frame(first, this.#split(passage)));
  }

  #split(text: string): string[] {
    const head = text
      .replace(/\s{2,}/g, " ")
      .trim()
      .slice(0, this.#limit * CHARACTERS_PER_TOKEN);
    return this.#tokenizer.tokenize(head.toWellFormed());
  }

  #frame(first: string[], second: string[] | null): Tokens {
    const { post_processor: template, model } = this.#tokenizer;
    const framed = template?.post_process(first, second, true) ?? { tokens: first };
    const excess = framed.tokens.length - this.#limit;
    if (excess > 0)
      return second ? this.#frame(first, second.slice(0, -excess)) : this.#frame(first.slice(0, -excess), null);

    const ids = framed.tokens.map((token) => this.#tokenizer.token_to_id(token) ?? model?.unk_token_id ?? 0);
    return { ids, types: framed.token_type_ids ?? ids.map(() => 0) };
  }
}

/** Stands in for the library's BPE model, and learns the id of each piece as it meets it. */
class PackedBpe extends Model {
  readonly #vocabulary: Vocabulary;

  constructor(specials: Model, vocabulary: Vocabulary) {
    super(specials.config);
    this.tokens_to_ids = specials.tokens_to_ids;
    this.#vocabulary = vocabulary;
  }

  override encode(words: string[]): string[] {
    const pieces = words.flatMap((word) => this.#vocabulary.segment(word));
    for (const [text, id] of pieces) this.tokens_to_ids.set(text, id);
    return pieces.map(([text]) => text);
  }
}
