import { afterAll, describe, expect, test } from "bun:test";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onBehalfOf } from "../../core/turns.ts";
import { holdGpuTrial, readVerdict } from "../../models/gpu-trial.ts";
import { openModels } from "../../models/models.ts";
import { ASSET_FILES } from "../../platform/asset-files.ts";
import { mayHaveGpu } from "../../platform/gpu.ts";
import { FLOAT, INT64, OnnxGraph, WeightFile } from "../../scripts/models/onnx-graph.ts";

const home = mkdtempSync(join(tmpdir(), "модели test-"));
const opened = [];
async function open(options = {}) {
  const notices = [];
  const models = await openModels({ home, backend: "native", onNotice: (notice) => notices.push(notice), ...options });
  opened.push(models);
  return { ...models, notices };
}
afterAll(async () => {
  await Promise.all(opened.map((models) => models.close()));
  rmSync(home, { recursive: true });
});

const { embedder, reranker } = await open();
const cosine = (a, b) => a.reduce((sum, value, at) => sum + value * b[at], 0);
const notes = (count) =>
  Array.from({ length: count }, (_, at) => `Note ${at}: ${"the migration failed on staging ".repeat(1 + (at % 5))}`);

describe("the embedder", () => {
  test("brings meanings together across languages", async () => {
    const texts = ["when is the release", "Релиз переносим на пятницу", "Кошка спит на диване"];
    const [query, related, unrelated] = await embedder.embed(texts);
    expect(query).toHaveLength(embedder.width);
    expect(cosine(query, query)).toBeCloseTo(1, 5);
    // Stores hold these vectors: a conversion that moves them needs a new stamp.
    expect(cosine(query, related)).toBeCloseTo(0.28, 1);
    expect(cosine(query, unrelated)).toBeCloseTo(0.09, 1);
  });

  test("takes no texts, an empty one, half a character and a megabyte", async () => {
    expect(await embedder.embed([])).toEqual([]);
    const vectors = await embedder.embed(["", "\ud83d", "\0", "word ".repeat(200_000)]);
    for (const vector of vectors) expect(cosine(vector, vector)).toBeCloseTo(1, 5);
  });

  test("lets a query overtake bulk work, whose vectors come back in order and as they would alone", async () => {
    const texts = notes(200);
    const bulk = embedder.embed(texts, { bulk: true });
    const first = await Promise.race([bulk.then(() => "bulk"), embedder.embed(["release day"]).then(() => "query")]);
    expect(first).toBe("query");
    const vectors = await bulk;
    for (const at of [0, 1, 77, 198, 199]) {
      const [alone] = await embedder.embed([texts[at]]);
      expect(cosine(vectors[at], alone)).toBeGreaterThan(0.9995);
    }
  });

  test("takes turns between users, for queries and for long work", async () => {
    let done = 0;
    const backlog = onBehalfOf("busy", () => notes(40).map((text) => embedder.embed([text]).then(() => done++)));
    await onBehalfOf("calm", () => embedder.embed(["release day"]));
    expect(done).toBeLessThan(3);
    await Promise.all(backlog);
    const long = onBehalfOf("busy", () => embedder.embed(notes(150))).then(() => "busy");
    const short = onBehalfOf("calm", () => embedder.embed(notes(5), { bulk: true })).then(() => "calm");
    expect(await Promise.race([long, short])).toBe("calm");
    await long;
  });

  test("refuses what is waiting when it is closed", async () => {
    const models = await open();
    const outcome = models.embedder.embed(notes(300), { bulk: true }).catch((error) => error.code);
    await models.close();
    expect(await outcome).toBe("unavailable");
  });
});

test("the reranker gives the logits on its model card", async () => {
  const [answer, aside] = await reranker.score("How many people live in Berlin?", [
    "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square kilometers.",
    "Berlin is well known for its museums.",
  ]);
  expect(answer).toBeCloseTo(8.607, 0);
  expect(aside).toBeCloseTo(-4.32, 0);
});

describe("back ends", () => {
  test("WASM can be forced, and agrees with native", async () => {
    const wasm = await open({ backend: "wasm" });
    expect(await wasm.backend()).toBe("wasm");
    const [[a], [b]] = await Promise.all([wasm.embedder, embedder].map((each) => each.embed(["we deploy on Fridays"])));
    expect(cosine(a, b)).toBeGreaterThan(0.995);
  });

  test("the trial records a verdict, which with no GPU is native", async () => {
    const locations = { runtimeFolder: join(home, "trial") };
    await holdGpuTrial(locations);
    expect(readVerdict(locations)).toBeOneOf(mayHaveGpu() ? ["native", "webgpu"] : ["native"]);
  });
});

describe("a model folder", () => {
  /** A real ONNX embedder with no layers: each word has a fixed vector. */
  function modelFolder(name, { width = 8, graphPath = "model.onnx", inputs = ["input_ids", "attention_mask"] } = {}) {
    const folder = join(home, name);
    mkdirSync(join(folder, "onnx"), { recursive: true });
    const weights = new WeightFile("model.onnx_data");
    const graph = new OnnxGraph(weights);
    const table = Float32Array.from({ length: 30522 * width }, (_, at) => Math.sin(at * at));
    const states = graph.op("Gather", [graph.weight("words", FLOAT, [30522, width], table), "input_ids"]);
    const ports = inputs.map((name) => ({ name, type: INT64, dims: ["batch", "tokens"] }));
    const output = { name: "last_hidden_state", type: FLOAT, dims: ["batch", "tokens", width] };
    writeFileSync(join(folder, graphPath), graph.encode(ports, output, states));
    writeFileSync(join(folder, `${graphPath}_data`), weights.bytes());
    cpSync(ASSET_FILES["reranker/tokenizer.json"], join(folder, "tokenizer.json"));
    return folder;
  }

  test("may have any width, either layout, and token types or none", async () => {
    const plain = await open({ modelDir: modelFolder("plain") });
    const inputs = ["input_ids", "attention_mask", "token_type_ids"];
    const nested = await open({ modelDir: modelFolder("nested", { width: 50, graphPath: "onnx/model.onnx", inputs }) });
    expect([plain.embedder.width, nested.embedder.width]).toEqual([8, 50]);
    expect(plain.embedder.model).not.toBe(nested.embedder.model);
    const [a, b, c] = await nested.embedder.embed(["red fox", "fox red", "a very different sentence"]);
    expect(cosine(a, b)).toBeCloseTo(1, 5);
    expect(cosine(a, c)).toBeLessThan(0.9);
  });

  test("is stamped by its content, not its place", async () => {
    const [one, copy] = [await open({ modelDir: modelFolder("one") }), await open({ modelDir: modelFolder("copy") })];
    expect(copy.embedder.model).toBe(one.embedder.model);
    const weights = join(modelFolder("tuned"), "model.onnx_data");
    writeFileSync(weights, readFileSync(weights).fill(0, 0, 4 * 8));
    expect((await open({ modelDir: join(home, "tuned") })).embedder.model).not.toBe(one.embedder.model);
  });

  test("may bring prefixes and thresholds, and has the usual ones if it does not", async () => {
    const plain = (await open({ modelDir: modelFolder("bare") })).embedder;
    expect(plain.profile).toMatchObject({ pooling: "mean", cosines: { unrelated: 0, link: 0.5, copy: 0.95 } });

    const modelDir = modelFolder("profiled");
    const profile = { query_prefix: "query: ", passage_prefix: "passage: ", cosines: { unrelated: 0.6, copy: 0.99 } };
    writeFileSync(join(modelDir, "memory-profile.json"), `\uFEFF${JSON.stringify(profile)}`);
    const { embedder } = await open({ modelDir });
    expect(embedder.profile.cosines).toMatchObject({ unrelated: 0.6, link: 0.8, copy: 0.99 });
    expect(await embedder.embed(["fox"], { query: true })).toEqual(await plain.embed(["query: fox"]));
    expect(await embedder.embed(["fox"])).toEqual(await plain.embed(["passage: fox"]));
    expect(embedder.model).not.toBe(plain.model);
  });

  const withProfile = (profile) => (folder) =>
    writeFileSync(join(folder, "memory-profile.json"), JSON.stringify(profile));
  test.each([
    ["misspells a setting", withProfile({ prefix: "query: " }), /memory-profile.json.*"prefix"/],
    ["has a cosine over 1", withProfile({ cosines: { link: 50 } }), /cosines.link/],
    ["has a match that is unrelated", withProfile({ cosines: { unrelated: 0.7, match: 0.5 } }), /match must be above/],
    ["is missing", (folder) => rmSync(folder, { recursive: true }), /no such folder/],
    ["has no graph", (folder) => rmSync(join(folder, "model.onnx")), /neither model.onnx/],
    ["has no tokenizer", (folder) => rmSync(join(folder, "tokenizer.json")), /no tokenizer.json/],
    ["has a cut-off tokenizer", (folder) => writeFileSync(join(folder, "tokenizer.json"), "{"), /is unreadable/],
    [
      "has a damaged graph",
      (folder) => writeFileSync(join(folder, "model.onnx"), "version https://git-lfs"),
      /protobuf/i,
    ],
  ])("that %s is refused by name", async (name, spoil, cause) => {
    const modelDir = modelFolder(name);
    spoil(modelDir);
    const error = await open({ modelDir }).catch((thrown) => thrown);
    expect(error.code).toBe("invalid");
    expect(error.message).toMatch(cause);
    expect(error.message).toContain("MEMORY_MODEL_DIR");
  });
});
