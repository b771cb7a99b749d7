/** A model on the Hugging Face hub, at one commit, with the SHA-256 of each file that we take. */
export interface PinnedModel {
  repository: string;
  revision: string;
  licence: string;
  files: Record<"config.json" | "tokenizer.json" | "model.safetensors", string>;
}

export const EMBEDDER: PinnedModel = {
  repository: "ibm-granite/granite-embedding-97m-multilingual-r2",
  revision: "d0638e6c9b1f30388df3fd3187951b547c422883",
  licence: "Apache-2.0",
  files: {
    "config.json": "de948b0bdc6f356afad7a84b276d8dd7e7fe10fb9add1bb5e610621c28e41ebc",
    "tokenizer.json": "4f2842d568e2724370aec203652a42ac783c7937f8347a1a2cc7506d71f1582f",
    "model.safetensors": "f3ea88b230492811046145513710e76b4cc8c2ad49e8708da0e7247e548903be",
  },
};

export const RERANKER: PinnedModel = {
  repository: "cross-encoder/ms-marco-MiniLM-L6-v2",
  revision: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
  licence: "Apache-2.0",
  files: {
    "config.json": "380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc",
    "tokenizer.json": "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
    "model.safetensors": "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
  },
};

/** Not shipped: a 768-wide embedder for checking `MEMORY_MODEL_DIR` and `memory reindex`. */
export const MPNET: PinnedModel = {
  repository: "sentence-transformers/all-mpnet-base-v2",
  revision: "e8c3b32edf5434bc2275fc9bab85f82640a19130",
  licence: "Apache-2.0",
  files: {
    "config.json": "d46a3e04ded82bba22528424480697d394eeda6a27484e08c5bb2bdf5906cfa0",
    "tokenizer.json": "b8be2c30ba5dd723a6d5ee26d013da103d5408d92ddcb23747622f9e48f1d842",
    "model.safetensors": "78c0197b6159d92658e319bc1d72e4c73a9a03dd03815e70e555c5ef05615658",
  },
};
