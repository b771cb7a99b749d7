import type { Embedder } from "../core/ports/models.ts";
import { cosinesOf } from "../core/profile.ts";

/** Stores carry `model` as their stamp, so it must change whenever the conversion would give other vectors. */
export const BUILT_IN_EMBEDDER: Omit<Embedder, "embed"> = {
  model: "paraphrase-multilingual-MiniLM-L12-v2",
  width: 384,
  profile: { queryPrefix: "", passagePrefix: "", pooling: "mean", cosines: cosinesOf() },
};
