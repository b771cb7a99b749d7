/** Stores carry this stamp, so it must change whenever the conversion would give other vectors. */
export const BUILT_IN_EMBEDDER = { model: "paraphrase-multilingual-MiniLM-L12-v2", width: 384 } as const;
