import { join, resolve } from "node:path";
import type { Embedder, Reranker } from "../core/ports/models.ts";
import { Backends } from "./backends.ts";
import { BUILT_IN_EMBEDDER } from "./identity.ts";
import { folderProfile, folderStamp } from "./model-folder.ts";
import type { Backend } from "./protocol.ts";
import { Scheduler } from "./scheduler.ts";

export type { Backend };

export interface ModelOptions {
  /** Native libraries are unpacked under it. */
  home: string;
  /** A forced back end still falls back if it fails. */
  backend: Backend | "auto";
  /** A folder with another ONNX embedder. */
  modelDir?: string;
  onNotice?(message: string): void;
}

export interface Models {
  embedder: Embedder;
  reranker: Reranker;
  /** The back end in use, once the embedder has loaded. */
  backend(): Promise<Backend>;
  close(): Promise<void>;
}

/** Characters in one job: a few tens of milliseconds of work, which is the longest that it can hold up a recall. */
const BATCH_CHARACTERS = { cpu: 1000, gpu: 16_000 };
/** What a text costs beyond its characters, for the tokens that frame it. */
const TEXT_OVERHEAD = 10;

/**
 * Starts loading the embedder on another thread, and does not wait for it, unless it comes from `modelDir`: only running
 * such a model tells its width. The reranker loads on first use.
 */
export async function openModels({ home, backend, modelDir, onNotice = () => {} }: ModelOptions): Promise<Models> {
  const setup = { runtimeFolder: join(home, "runtime"), modelDir: modelDir && resolve(modelDir) };
  const scheduler = new Scheduler(new Backends(setup, backend, onNotice));
  const identity = setup.modelDir ? await identify(setup.modelDir, scheduler) : BUILT_IN_EMBEDDER;
  return {
    embedder: {
      ...identity,
      embed(texts, { bulk = false, query = false } = {}) {
        const prefix = query ? identity.profile.queryPrefix : identity.profile.passagePrefix;
        return embed(
          scheduler,
          texts.map((text) => prefix + text),
          bulk,
        );
      },
    },
    reranker: {
      score: async (query, passages) =>
        passages.length === 0 ? [] : scheduler.run("urgent", (thread) => thread.call("score", query, passages)),
    },
    backend: async () => (await scheduler.main).backend,
    close: () => scheduler.close(),
  };
}

async function identify(modelDir: string, scheduler: Scheduler): Promise<Omit<Embedder, "embed">> {
  try {
    const [model, { width }] = await Promise.all([folderStamp(modelDir), scheduler.main]);
    return { model, width, profile: folderProfile(modelDir) };
  } catch (error) {
    await scheduler.close();
    throw error;
  }
}

async function embed(scheduler: Scheduler, texts: readonly string[], bulk: boolean): Promise<Float32Array[]> {
  const isOnGpu = bulk && (await scheduler.main).backend === "webgpu";
  const batches = batchesOf(texts, BATCH_CHARACTERS[isOnGpu ? "gpu" : "cpu"]);
  // The passages of one long memory must not hold up other clients either.
  const priority = bulk ? "bulk" : batches.length > 1 ? "soon" : "urgent";
  const vectors = new Array<Float32Array>(texts.length);
  await Promise.all(
    batches.map(async (places) => {
      const batch = places.map((place) => texts[place]);
      const results = await scheduler.run(priority, (thread) => thread.call("embed", batch));
      for (const [at, place] of places.entries()) vectors[place] = results[at];
    }),
  );
  return vectors;
}

/** The places of the texts, in groups of like length, so that little of a batch is padding. */
function batchesOf(texts: readonly string[], characters: number): number[][] {
  const batches: number[][] = [];
  let room = 0;
  for (const place of [...texts.keys()].sort((a, b) => texts[b].length - texts[a].length)) {
    const cost = texts[place].length + TEXT_OVERHEAD;
    if (cost > room) {
      batches.push([]);
      room = characters;
    }
    batches[batches.length - 1].push(place);
    room -= cost;
  }
  return batches;
}
