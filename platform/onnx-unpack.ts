import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { NativeRuntime } from "./asset-files.ts";
import { readEmbedded } from "./assets.ts";

const PREFIX = "onnxruntime-";

/**
 * Writes the runtime's libraries under `parent`, unless they are there already, and returns the addon's path.
 * The system's loader needs real files, side by side under their own names.
 */
export function unpackRuntime({ id, files }: NativeRuntime, parent: string): string {
  const folder = join(parent, PREFIX + id);
  const missing = files.filter(
    ({ name, size }) => statSync(join(folder, name), { throwIfNoEntry: false })?.size !== size,
  );
  if (missing.length > 0) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    removeOtherRuntimes(parent, PREFIX + id);
    for (const { name, path } of missing) writeAtomically(join(folder, name), readEmbedded(path));
  }
  return join(folder, "onnxruntime_binding.node");
}

function writeAtomically(path: string, bytes: Uint8Array): void {
  const draft = `${path}.${randomUUID()}`;
  try {
    writeFileSync(draft, bytes, { mode: 0o700 });
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

function removeOtherRuntimes(parent: string, current: string): void {
  for (const name of readdirSync(parent)) {
    if (!name.startsWith(PREFIX) || name === current) continue;
    try {
      rmSync(join(parent, name), { recursive: true, force: true });
    } catch {
      // Windows keeps a library that an older release still has loaded.
    }
  }
}
