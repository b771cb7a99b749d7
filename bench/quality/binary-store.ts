import type { MemoryRecord } from "../../core/model/records.ts";
import { passagesOf } from "../../core/search/passages.ts";
import { encodeVectors } from "../../core/transfer/vectors.ts";
import type { Models } from "../../models/models.ts";
import { Home } from "../../tests/support/home.ts";
import { ASKED_AT } from "../coding/coding-set.ts";
import type { Ask } from "./dataset.ts";

/** dist/memory in a throwaway home, with one process for each import and each question. */
export class BinaryStore {
  readonly #home = new Home({ MEMORY_NOW: ASKED_AT, MEMORY_LOADED_MEMORIES: "1000" });
  readonly #models: Models | undefined;

  /** With `models`, records are imported with their vectors, as from a snapshot. */
  constructor(models?: Models) {
    this.#models = models;
  }

  /** Imports the records for a new user. Asking changes nothing. */
  async load(records: readonly MemoryRecord[]): Promise<Ask> {
    const user = this.#home.newUser();
    await user.import(this.#models ? await withVectors(records, this.#models) : [...records]);
    return async ({ query, asOf }, { k, budget }) => {
      const flags = Object.entries({ "-k": k, "--budget": budget, "--as-of": asOf }).flatMap(([flag, value]) =>
        value === undefined ? [] : [flag, String(value)],
      );
      return (await user.json(["recall", "--peek", ...flags, "--", query])).memories;
    };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#home.dispose();
    await this.#models?.close();
  }
}

async function withVectors(records: readonly MemoryRecord[], { embedder }: Models): Promise<MemoryRecord[]> {
  const passages = records.map(({ content, speaker, kind }) =>
    passagesOf({ content: content.trim(), speaker: speaker ?? null, kind: kind ?? "note" }),
  );
  const vectors = (await embedder.embed(passages.flat(), { bulk: true })).values();
  return records.map((record, at) => ({
    ...record,
    vectors: encodeVectors(
      embedder.model,
      passages[at].map(() => vectors.next().value as Float32Array),
    ),
  }));
}
