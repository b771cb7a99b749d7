import type { BunPlugin } from "bun";
import { assetModule, type EmbeddedFiles } from "./embedded-files.ts";

/** Places where a library looks for files at run time, which an executable does not have. */
const PATCHES: { file: RegExp; changes: [from: string | RegExp, to: string][] }[] = [
  {
    file: /transformers\.node\.mjs$/,
    changes: [
      // platform/onnx-runtime.ts supplies the runtime.
      ['requireFromHere("onnxruntime-node")', "undefined"],
      ['import sharp from "sharp";', 'const sharp = () => { throw new Error("Images are not supported."); };'],
    ],
  },
  {
    file: /onnxruntime-node[\\/]dist[\\/]binding\.js$/,
    changes: [[/require\(`[^`]+\.node`\)/, "globalThis.onnxruntimeBinding"]],
  },
];

/** Makes the program self-contained. */
export function embedPlugin(files: EmbeddedFiles): BunPlugin {
  return {
    name: "embed",
    setup(build) {
      build.onLoad({ filter: /platform[\\/]asset-files\.ts$/ }, () => ({ loader: "js", contents: assetModule(files) }));
      for (const { file, changes } of PATCHES) {
        build.onLoad({ filter: file }, async ({ path }) => {
          let contents = await Bun.file(path).text();
          for (const [from, to] of changes) {
            const patched = contents.replace(from, to);
            if (patched === contents) throw new Error(`Cannot patch ${path}: it no longer holds ${from}.`);
            contents = patched;
          }
          return { loader: "js", contents };
        });
      }
    },
  };
}
