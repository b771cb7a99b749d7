import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Home } from "../../tests/support/home.ts";

export const PASSPHRASE = "correct horse battery staple";

export function joinFolder(home: Home, folder: string): Promise<unknown> {
  return home.json(["sync", "init", folder], { env: { MEMORY_SYNC_PASSPHRASE: PASSPHRASE } });
}

export async function snapshotOf(home: Home, name = "snapshot.jsonl"): Promise<Buffer> {
  await home.json(["export", join(home.dir, name)]);
  return readFileSync(join(home.dir, name));
}

/** Whether their snapshots hold the same records, apart from the ids. */
export async function areEqual(homes: readonly Home[]): Promise<boolean> {
  const versions = new Set<string>();
  for (const home of homes) {
    const lines = String(await snapshotOf(home))
      .split("\n")
      .slice(1, -2);
    versions.add(
      lines
        .map((line) => line.replace(/^\{"id":\d+,/, ""))
        .sort()
        .join(),
    );
  }
  return versions.size === 1;
}
