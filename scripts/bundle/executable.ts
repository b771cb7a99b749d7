import { join } from "node:path";
import { WORKER_ENTRIES } from "../../platform/worker.ts";
import { replaceFile } from "../cached-step.ts";
import { ROOT } from "../paths.ts";
import { bunRuntime } from "./bun-runtime.ts";
import { type EmbeddedFiles, embeddedFiles } from "./embedded-files.ts";
import { embedPlugin } from "./plugin.ts";
import { nameOf, type Target } from "./targets.ts";

export interface Executable extends EmbeddedFiles {
  path: string;
  target: Target;
  /** The source files that went into it. */
  sources: string[];
}

/** Compiles `entry` with every asset. A copy of the executable that is running at `path` is not disturbed. */
export async function compileExecutable(target: Target, path: string, entry = "main.ts"): Promise<Executable> {
  const files = await embeddedFiles(target);
  const executablePath = await bunRuntime(target);
  let sources: string[] = [];
  await replaceFile(path, async (outfile) => {
    const compile = {
      outfile,
      executablePath,
      target: `bun-${nameOf(target)}` as Bun.Build.CompileTarget,
      // Either file would let whichever folder the program is started in configure it, or run code in it.
      autoloadDotenv: false,
      autoloadBunfig: false,
      // Leaves out Bun's package manager, test runner and other tools: 70 MB.
      trim: true,
    };
    const { metafile } = await Bun.build({
      root: ROOT,
      entrypoints: [entry, ...WORKER_ENTRIES].map((name) => join(ROOT, name)),
      plugins: [embedPlugin(files)],
      // With both, a command parses nothing, and loads only the modules that it uses.
      bytecode: true,
      splitting: true,
      format: "esm",
      minify: { syntax: true, whitespace: true },
      metafile: true,
      compile,
    });
    sources = Object.keys(metafile?.inputs ?? {});
  });
  return { ...files, path, target, sources };
}
