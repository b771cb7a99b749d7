import type { Embedder } from "../core/ports/models.ts";

/** Stores carry `model` as their stamp, so it must change whenever the conversion would give other vectors. */
export const BUILT_IN_EMBEDDER: Omit<Embedder, "embed"> = {
  model: "granite-embedding-97m-multilingual-r2",
  width: 384,
  profile: {
    queryPrefix: "",
    passagePrefix: "",
    pooling: "first",
    // Each lets through the same share of the benchmarks' pairs of texts as the usual threshold does with a usual model.
    cosines: {
      unrelated: 0.13,
      related: 0.27,
      match: 0.52,
      same_matter: 0.41,
      copy: 0.88,
      link: 0.5,
      compared: 0.25,
      switched: 0.5,
    },
  },
};
