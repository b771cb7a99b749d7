import { createWriteStream } from "node:fs";
import { open, realpath, stat } from "node:fs/promises";
import { dirname } from "node:path";
import type { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { codeOf } from "../core/errors.ts";
import { Replacement, syncFolder } from "../platform/disk.ts";

/** Joins short texts, so that a line does not cost a system call. */
async function* gathered(texts: AsyncIterable<string>): AsyncGenerator<string> {
  let held = "";
  for await (const text of texts) {
    held += text;
    if (held.length < 262_144) continue;
    yield held;
    held = "";
  }
  if (held) yield held;
}

function pour(texts: AsyncIterable<string>, target: Writable, gzip: boolean): Promise<void> {
  // Vectors barely compress, so a higher level costs much time for little.
  return gzip ? pipeline(gathered(texts), createGzip({ level: 3 }), target) : pipeline(gathered(texts), target);
}

/**
 * Writes an owner-only file, gzipped when its name ends in `.gz`. It appears whole and on disk, or not at all, and a
 * failure leaves an earlier file of that name as it was. A pipe or device is written to, not replaced.
 */
export async function saveText(path: string, texts: AsyncIterable<string>): Promise<void> {
  const gzip = /\.gz$/i.test(path);
  const existing = await stat(path).catch(() => undefined);
  if (existing && !existing.isFile()) return pour(texts, createWriteStream(path), gzip);

  const target = existing ? await realpath(path) : path;
  using replacement = new Replacement(target);
  await pour(texts, createWriteStream(replacement.draft, { flags: "wx", mode: 0o600 }), gzip);
  const written = await open(replacement.draft, "r+");
  await written.sync().finally(() => written.close());
  replacement.commit();
  try {
    syncFolder(dirname(target));
  } catch {
    // Some network mounts cannot sync a folder, and the file itself is whole.
  }
}

/** Writes to a stream that stays open, such as stdout. A reader that leaves early, as `head` does, is no failure. */
export async function streamText(target: Writable, texts: AsyncIterable<string>): Promise<void> {
  // Each write reports its own failure.
  target.on("error", () => {});
  try {
    for await (const text of gathered(texts)) {
      await new Promise<void>((resolve, reject) => target.write(text, (error) => (error ? reject(error) : resolve())));
    }
  } catch (error) {
    if (codeOf(error) !== "EPIPE") throw error;
  }
}
