import { createHash } from "node:crypto";
import { createReadStream, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import * as z from "zod";
import { MemoryError, messageOf } from "../core/errors.ts";
import { type Cosines, cosinesOf, type Profile } from "../core/profile.ts";
import type { Backend } from "./protocol.ts";
import type { ModelRecipe } from "./recipe.ts";
import { LimitedTokenizer } from "./tokenizer.ts";

const GRAPHS = ["model.onnx", "onnx/model.onnx", "model_quantized.onnx", "onnx/model_quantized.onnx"];
const TOKENIZER = "tokenizer.json";
const POOLING = "1_Pooling/config.json";
const PROFILE = "memory-profile.json";
const MAX_TOKENS = 512;

const profileFile = z.strictObject({
  query_prefix: z.string().default(""),
  passage_prefix: z.string().default(""),
  pooling: z.enum(["mean", "first"]).optional(),
  cosines: z.partialRecord(z.enum(Object.keys(cosinesOf()) as (keyof Cosines)[]), z.number().min(-1).max(1)).optional(),
});

/** An embedder in a folder laid out as on the Hugging Face hub. */
export function folderRecipe(folder: string, backend: Backend): ModelRecipe {
  const { graph, weights } = locate(folder);
  const limits = [
    readJson(folder, "sentence_bert_config.json").max_seq_length,
    readJson(folder, "tokenizer_config.json").model_max_length,
    readJson(folder, "config.json").max_position_embeddings,
  ];
  const limit = Math.min(MAX_TOKENS, ...limits.filter((value) => typeof value === "number"));
  return {
    // The WASM runtime cannot open files.
    files: () =>
      backend === "wasm"
        ? {
            graph: readFileSync(graph),
            weights: weights.map((path) => ({ path: basename(path), data: readFileSync(path) })),
          }
        : { graph, weights: [] },
    tokenizer: new LimitedTokenizer(readJson(folder, TOKENIZER), limit),
    threads: 1,
    pooling: folderProfile(folder).pooling,
  };
}

/** Names the model by all that decides its vectors, so that moving the folder keeps the stamp and changing it does not. */
export async function folderStamp(folder: string): Promise<string> {
  const { graph, weights } = locate(folder);
  const { pooling, passagePrefix } = folderProfile(folder);
  const hash = createHash("sha256").update(pooling).update(passagePrefix);
  for (const path of [graph, ...weights, join(folder, TOKENIZER)]) {
    for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 20 })) hash.update(chunk);
  }
  return `custom-${hash.digest("hex").slice(0, 16)}`;
}

export function unusableFolder(folder: string, cause: string): MemoryError {
  const wayOut = `Point MEMORY_MODEL_DIR at a folder with an embedder's model.onnx and ${TOKENIZER}, or unset it`;
  return new MemoryError("invalid", `Cannot load the model in ${folder}: ${cause}. ${wayOut}.`);
}

function locate(folder: string): { graph: string; weights: string[] } {
  if (!existsSync(folder) || !statSync(folder).isDirectory()) throw unusableFolder(folder, "there is no such folder");
  const graph = GRAPHS.map((name) => join(folder, name)).find((path) => existsSync(path));
  if (!graph) throw unusableFolder(folder, "it holds neither model.onnx nor onnx/model.onnx");
  if (!existsSync(join(folder, TOKENIZER))) throw unusableFolder(folder, `it holds no ${TOKENIZER}`);
  const beside = readdirSync(dirname(graph)).map((name) => join(dirname(graph), name));
  return { graph, weights: beside.filter((path) => path !== graph && path.startsWith(graph)).sort() };
}

/** What the folder's own profile says, and the usual for the rest. */
export function folderProfile(folder: string): Profile {
  const { query_prefix, passage_prefix, pooling, cosines: given } = readProfileFile(folder);
  const cosines = cosinesOf(given);
  const [tooLow] =
    Object.entries(cosines).find(([name, cosine]) => name !== "unrelated" && cosine <= cosines.unrelated) ?? [];
  if (tooLow) throw unusableFolder(folder, `in ${PROFILE}, cosines.${tooLow} must be above cosines.unrelated`);
  return {
    queryPrefix: query_prefix,
    passagePrefix: passage_prefix,
    pooling: pooling ?? (readJson(folder, POOLING).pooling_mode_cls_token === true ? "first" : "mean"),
    cosines,
  };
}

function readProfileFile(folder: string): z.output<typeof profileFile> {
  const { data, error } = profileFile.safeParse(readJson(folder, PROFILE));
  if (data) return data;
  const [{ path, message }] = error.issues;
  throw unusableFolder(folder, `in ${[PROFILE, ...(path.length > 0 ? [path.join(".")] : [])].join(", ")}: ${message}`);
}

/** A missing file has no settings. */
function readJson(folder: string, name: string): Record<string, unknown> {
  const path = join(folder, name);
  try {
    return existsSync(path) ? { ...JSON.parse(new TextDecoder().decode(readFileSync(path))) } : {};
  } catch (error) {
    throw unusableFolder(folder, `${name} is unreadable (${messageOf(error)})`);
  }
}
