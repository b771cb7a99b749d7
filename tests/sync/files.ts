import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { filesUnder } from "../support/system.ts";

export function namesIn(folder: string): string[] {
  return filesUnder(folder)
    .map((path) => relative(folder, path))
    .sort();
}

/** Changes when anything in a folder is written, even with the same bytes. */
export function stateOf(folder: string): string[] {
  return namesIn(folder).map((name) => `${name} ${statSync(join(folder, name)).mtimeMs}`);
}

export function put(folder: string, name: string, bytes: string | Uint8Array): void {
  mkdirSync(join(folder, name, ".."), { recursive: true });
  writeFileSync(join(folder, name), bytes);
}
