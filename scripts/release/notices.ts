import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { EMBEDDER, RERANKER } from "../models/pins.ts";

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const LICENCE_FILE = /^(?:licen[cs]e|copying|notice)/i;

/** What the executable holds as machine code or WASM, with no package of its own to carry the licence. */
const COMPILED_IN = [
  {
    title: `Bun ${Bun.version} (MIT; links JavaScriptCore under the LGPL-2, and other libraries)`,
    text: `The licences, the source, and how to relink with a changed JavaScriptCore:\nhttps://github.com/oven-sh/bun/blob/bun-v${Bun.version}/LICENSE.md`,
  },
  {
    title: "ONNX Runtime (MIT)",
    text: "Copyright (c) Microsoft Corporation.\nhttps://github.com/microsoft/onnxruntime/blob/main/LICENSE\nhttps://github.com/microsoft/onnxruntime/blob/main/ThirdPartyNotices.txt",
  },
  {
    title: "DirectML and the DirectX Shader Compiler (Windows only, as ONNX Runtime redistributes them)",
    text: "Copyright (c) Microsoft Corporation.\nhttps://www.nuget.org/packages/Microsoft.AI.DirectML\nhttps://github.com/microsoft/DirectXShaderCompiler/blob/main/LICENSE.TXT",
  },
  {
    title: "PostgreSQL and pgvector (PostgreSQL Licence)",
    text: "Portions Copyright (c) PostgreSQL Global Development Group, and The Regents of the University of California.\nhttps://www.postgresql.org/about/licence/\nhttps://github.com/pgvector/pgvector/blob/master/LICENSE",
  },
];

/** The licences of the models, the runtimes, and every package that `sources` (the bundler's inputs) came from. */
export function thirdPartyNotices(sources: readonly string[]): string {
  const models = [EMBEDDER, RERANKER].map(({ repository, revision, licence }) => ({
    title: `${repository} (${licence})`,
    text: `https://huggingface.co/${repository}/tree/${revision}\nChanged: quantised and converted to ONNX. The licence's text is below, under @huggingface/transformers.`,
  }));
  const folders = new Set(
    sources.flatMap((source) => resolve(source).replaceAll("\\", "/").match(PACKAGE_FOLDER) ?? []),
  );
  const packages = [...folders].sort().map(packageNotice);
  const sections = [...models, ...COMPILED_IN, ...packages].map(({ title, text }) => `${title}\n\n${text.trim()}\n`);
  return ["memory includes the following works.\n", ...sections].join(`\n${"-".repeat(80)}\n`);
}

function packageNotice(folder: string): { title: string; text: string } {
  const read = (name: string): string => readFileSync(join(folder, name), "utf8");
  const { name, version, license } = JSON.parse(read("package.json"));
  const texts = readdirSync(folder)
    .filter((file) => LICENCE_FILE.test(file))
    .map(read);
  return {
    title: `${name} ${version} (${license ?? "see below"})`,
    text: texts.join("\n") || `The package holds no licence file. See https://www.npmjs.com/package/${name}`,
  };
}
