/** Makes a folder for `MEMORY_MODEL_DIR` with the 768-wide all-mpnet-base-v2, and prints its path. */
import { join } from "node:path";
import { cachedStep, filesIn } from "./cached-step.ts";
import { convertMpnet } from "./models/mpnet.ts";
import { MPNET } from "./models/pins.ts";
import { ROOT } from "./paths.ts";

/** The first call downloads 440 MB. */
export async function wideModelFolder(): Promise<string> {
  const name = "all-mpnet-base-v2";
  const folder = join(ROOT, ".cache", "models", name);
  await cachedStep({ name, folder, sources: filesIn(join(ROOT, "scripts/models")) }, () => convertMpnet(MPNET));
  return folder;
}

if (import.meta.main) console.log(await wideModelFolder());
