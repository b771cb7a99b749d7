/**
 * The built-in embedder's vectors all point much the same way: two unrelated texts have a cosine near 0.7. Taking that
 * common part away spreads the cosines out, and leaves more of an int8 vector's range for what tells texts apart.
 */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { builtInRecipe } from "../../models/built-in.ts";
import { installWasmRuntime } from "../../platform/onnx-runtime.ts";
import type { Outputs } from "../cached-step.ts";

/** Taking all of the mean away would make any two short, vague texts look alike. */
const SHARE = 0.75;

/** Most of the mean vector of some texts of all sorts. WASM computes it, as that gives the same bytes on every machine. */
export async function findCentre(): Promise<Outputs> {
  const texts = readFileSync(join(import.meta.dirname, "typical-texts.txt"), "utf8")
    .trim()
    .split(/\r?\n/);
  await installWasmRuntime();
  const { Encoder } = await import("../../models/encoder.ts");
  const encoder = await Encoder.load({ ...builtInRecipe("embedder", "wasm"), centre: undefined }, "wasm");
  const vectors = await encoder.embed(texts);
  const centre = vectors[0].map(
    (_, at) => vectors.reduce((sum, vector) => sum + vector[at], 0) * (SHARE / vectors.length),
  );
  return { "centre.bin": new Uint8Array(centre.buffer) };
}
