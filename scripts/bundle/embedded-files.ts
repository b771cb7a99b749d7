import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { ASSET_FILES, type AssetName } from "../../platform/asset-files.ts";
import { cachedStep } from "../cached-step.ts";
import { sha256 } from "../models/download.ts";
import { PREPARED } from "../paths.ts";
import { nameOf, type Target } from "./targets.ts";

export interface EmbeddedFile {
  name: string;
  /** What is embedded, which may be a compressed copy. */
  path: string;
  /** Before any compression. */
  size: number;
}

export interface EmbeddedFiles {
  assets: EmbeddedFile[];
  /** Empty for a target that ONNX Runtime has no build for. */
  native: EmbeddedFile[];
}

/** Besides the native runtime, which is unpacked once, only what a usual start does not read is worth compressing. */
const COMPRESSED: ReadonlySet<string> = new Set<AssetName>(["onnxruntime.wasm"]);
/** Level 19 saves another 2 MB, and adds half a minute to a first build. */
const ZSTD_LEVEL = 12;
/** The macOS package has its library twice, and the addon asks for the short name. */
const SPARE_COPY = /^libonnxruntime\.\d+\.\d+\.\d+\.dylib$/;

export async function embeddedFiles(target: Target): Promise<EmbeddedFiles> {
  const assets = Object.entries(ASSET_FILES).map(([name, path]) => ({ name, path, size: statSync(path).size }));
  return {
    assets: await Promise.all(assets.map((file) => (COMPRESSED.has(file.name) ? compressed(file, "shared") : file))),
    native: await Promise.all(nativeFiles(target).map((file) => compressed(file, nameOf(target)))),
  };
}

/** The source that takes the place of platform/asset-files.ts in the executable. */
export function assetModule({ assets, native }: EmbeddedFiles): string {
  const files = [...assets, ...native];
  const variable = (file: EmbeddedFile): string => `file${files.indexOf(file)}`;
  const entries = assets.map((file) => `${JSON.stringify(file.name)}: ${variable(file)}`);
  const libraries = native.map((file) => `{ name: "${file.name}", size: ${file.size}, path: ${variable(file)} }`);
  const id = sha256(Buffer.concat(native.map(({ path }) => readFileSync(path)))).slice(0, 12);
  return [
    ...files.map((file) => `import ${variable(file)} from ${JSON.stringify(file.path)} with { type: "file" };`),
    `export const ASSET_FILES = { ${entries} };`,
    `export const NATIVE_RUNTIME = ${native.length > 0 ? `{ id: "${id}", files: [${libraries}] }` : "undefined"};`,
    "export const IS_COMPILED = true;",
  ].join("\n");
}

function nativeFiles({ platform, arch }: Target): EmbeddedFile[] {
  const folder = fileURLToPath(new URL(`../bin/napi-v6/${platform}/${arch}`, import.meta.resolve("onnxruntime-node")));
  // An install with network access adds CUDA providers, which we never load.
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => !name.includes("_providers_")) : [];
  return names
    .filter((name) => !SPARE_COPY.test(name))
    .sort()
    .map((name) => ({ name, path: join(folder, name), size: statSync(join(folder, name)).size }));
}

async function compressed(file: EmbeddedFile, group: string): Promise<EmbeddedFile> {
  const folder = join(PREPARED, "compressed", group);
  const name = `${basename(file.name)}.zst`;
  await cachedStep({ name, folder, sources: [file.path] }, async () => ({
    [name]: await Bun.zstdCompress(readFileSync(file.path), { level: ZSTD_LEVEL }),
  }));
  return { ...file, path: join(folder, name) };
}
