import { createHash, randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

export type Outputs = Record<string, Uint8Array | string>;

/** Lets `write` fill a draft beside `path`, then moves it into place, so that no reader sees half a file. */
export async function replaceFile(path: string, write: (draft: string) => unknown): Promise<void> {
  mkdirSync(dirname(path), { recursive: true });
  const draft = join(dirname(path), `.${randomUUID()}-${basename(path)}`);
  try {
    await write(draft);
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Writes what `make` returns into `folder`, unless that was last done from the same `sources` (paths of files). */
export async function cachedStep(
  { name, folder, sources }: { name: string; folder: string; sources: readonly string[] },
  make: () => Promise<Outputs>,
): Promise<void> {
  const hash = createHash("sha256");
  for (const source of sources) hash.update(readFileSync(source));
  const key = hash.digest("hex");

  const stamp = join(folder, `.${name}.stamp`);
  const [madeFrom, ...made] = existsSync(stamp) ? readFileSync(stamp, "utf8").split("\n") : [];
  if (madeFrom === key && made.every((file) => existsSync(join(folder, file)))) return;

  console.error(`Making ${name}`);
  const outputs = await make();
  for (const [file, content] of Object.entries(outputs)) {
    await replaceFile(join(folder, file), (draft) => writeFileSync(draft, content));
  }
  await replaceFile(stamp, (draft) => writeFileSync(draft, [key, ...Object.keys(outputs)].join("\n")));
}

export function filesIn(folder: string): string[] {
  return readdirSync(folder)
    .sort()
    .map((name) => join(folder, name));
}
