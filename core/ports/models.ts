import type { Profile } from "../profile.ts";

export interface EmbedOptions {
  /** Bulk work may use every core, and gives way to the rest. */
  bulk?: boolean;
  /** The texts are searched for, and not stored. */
  query?: boolean;
}

/** Turns text into unit vectors. A text's vector does not depend on what it is embedded with. */
export interface Embedder {
  /** Stamped on every stored vector. Vectors of different models are never compared. */
  readonly model: string;
  readonly width: number;
  readonly profile: Profile;
  embed(texts: readonly string[], options?: EmbedOptions): Promise<Float32Array[]>;
}

/** A cross-encoder for English. */
export interface Reranker {
  /** One logit for each passage; higher is more relevant. */
  score(query: string, passages: readonly string[]): Promise<number[]>;
}
