import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../core/errors.ts";
import { replaceFile } from "../cached-step.ts";
import { DOWNLOADS } from "../paths.ts";
import type { PinnedModel } from "./pins.ts";

const HUB = process.env.HF_ENDPOINT || "https://huggingface.co";
const ATTEMPTS = 3;

/** One file of a model, from the cache or the hub. Either way it has the pinned hash. */
export async function download(model: PinnedModel, file: keyof PinnedModel["files"]): Promise<Buffer> {
  const expected = model.files[file];
  const path = join(DOWNLOADS, model.repository, file);
  const cached = existsSync(path) ? readFileSync(path) : undefined;
  if (cached && sha256(cached) === expected) return cached;

  const url = `${HUB}/${model.repository}/resolve/${model.revision}/${file}`;
  console.error(`Downloading ${model.repository}/${file}`);
  for (let attempt = 1; ; attempt++) {
    try {
      const bytes = await fetchChecked(url, expected);
      await replaceFile(path, (draft) => writeFileSync(draft, bytes));
      return bytes;
    } catch (cause) {
      if (attempt < ATTEMPTS) continue;
      const wayOut = `Check the network, name a mirror in HF_ENDPOINT, or put the file at ${path}`;
      throw new Error(`Cannot download ${url}: ${messageOf(cause)}. ${wayOut}.`, { cause });
    }
  }
}

async function fetchChecked(url: string, expected: string): Promise<Buffer> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const bytes = Buffer.from(await response.arrayBuffer());
  const actual = sha256(bytes);
  if (actual !== expected) throw new Error(`its SHA-256 is ${actual}, not the pinned ${expected}`);
  return bytes;
}

export function sha256(bytes: Uint8Array): string {
  return createHash("sha256").update(bytes).digest("hex");
}
