/** Makes the assets that are not in a package: the models, the scoring kernel and an empty database. */
import { join } from "node:path";
import { ASSET_FILES } from "../platform/asset-files.ts";
import { cachedStep, filesIn, type Outputs, replaceFile } from "./cached-step.ts";
import { EMBEDDER, RERANKER } from "./models/pins.ts";
import { PREPARED, ROOT } from "./paths.ts";

export async function prepare(): Promise<void> {
  const sources = [...filesIn(join(ROOT, "scripts/models")), join(ROOT, "models/vocabulary.ts")];
  await cachedStep({ name: "embedder", folder: join(PREPARED, "embedder"), sources }, async () =>
    (await import("./models/modernbert.ts")).convertModernBert(EMBEDDER),
  );
  await cachedStep({ name: "centre", folder: join(PREPARED, "embedder"), sources }, async () =>
    (await import("./models/centre.ts")).findCentre(),
  );
  await cachedStep({ name: "reranker", folder: join(PREPARED, "reranker"), sources }, async () =>
    (await import("./models/bert.ts")).convertBert(RERANKER),
  );
  await cachedStep(
    { name: "database", folder: PREPARED, sources: [ASSET_FILES["pglite.wasm"], import.meta.filename] },
    emptyDatabase,
  );
  await cachedStep({ name: "kernel", folder: PREPARED, sources: filesIn(join(ROOT, "wasm/assembly")) }, compileKernel);
  for (const name of Object.keys(ASSET_FILES)) if (name.endsWith(".js")) await bundleForBrowser(name);
}

/** Unpacking this is three times as fast as running initdb on first use. */
async function emptyDatabase(): Promise<Outputs> {
  const { PGlite } = await import("@electric-sql/pglite");
  await using database = await PGlite.create();
  // No other database is ever made, and the templates are two thirds of an empty directory.
  await database.exec("update pg_database set datistemplate = false");
  for (const template of ["template0", "template1"]) await database.exec(`drop database ${template}`);
  await database.exec("CHECKPOINT");
  const archive = await database.dumpDataDir("gzip");
  return { "pgdata.tar.gz": await archive.bytes() };
}

async function compileKernel(): Promise<Outputs> {
  const { main: asc } = await import("assemblyscript/asc");
  const flags = "-O3 --importMemory --runtime stub --noAssert".split(" ");
  const outputs: Outputs = {};
  const writeFile = (name: string, contents: string | Uint8Array): void => {
    outputs[name] = contents;
  };
  for (const [file, simd] of Object.entries({ "kernel.wasm": "--enable", "kernel-scalar.wasm": "--disable" })) {
    const args = ["wasm/assembly/kernel.ts", "--baseDir", ROOT, "-o", file, simd, "simd", ...flags];
    const { error, stderr } = await asc(args, { writeFile });
    if (error) throw new Error(`Cannot compile the kernel: ${error.message}\n${stderr}`);
  }
  return outputs;
}

/** An asset such as web/main.js is bundled from web/main.ts. */
async function bundleForBrowser(name: string): Promise<void> {
  const entry = join(ROOT, name.replace(/\.js$/, ".ts"));
  const { outputs } = await Bun.build({ entrypoints: [entry], target: "browser", minify: true });
  await replaceFile(join(PREPARED, name), (draft) => Bun.write(draft, outputs[0]));
}

if (import.meta.main) await prepare();
