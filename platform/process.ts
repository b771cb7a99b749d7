import { readFileSync, readlinkSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { IS_COMPILED } from "./asset-files.ts";

/** The command that starts this program, with absolute paths. */
export function selfCommand(): string[] {
  // Linux reports an executable that was replaced as deleted. Its successor is at the same path.
  const executable = process.execPath.replace(/ \(deleted\)$/, "");
  if (IS_COMPILED) return [executable];
  const fromRoot = (path: string): string => join(import.meta.dirname, "..", path);
  if (process.versions.deno)
    return [executable, "run", "--allow-all", "--config", fromRoot("deno.json"), fromRoot("main.ts")];
  return [executable, "--no-env-file", fromRoot("main.ts")];
}

export function loginName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under an id that has no account.
    return process.env.USER ?? `uid-${process.getuid?.()}`;
  }
}

/** The IANA name of the local time zone. Asking Intl takes longer than a whole recall, so that is the last resort. */
export function localTimeZone(): string {
  const name = (process.env.TZ || systemTimeZone()).replace(/^:/, "").replace(/^.*zoneinfo\//, "");
  return /^(Etc\/)?(UTC|GMT)0?$/.test(name) ? "UTC" : name;
}

function systemTimeZone(): string {
  const ways = [() => readlinkSync("/etc/localtime"), () => readFileSync("/etc/timezone", "utf8").trim()];
  for (const way of ways) {
    try {
      return way();
    } catch {
      // The next way may work.
    }
  }
  return Intl.DateTimeFormat().resolvedOptions().timeZone;
}

/** Hands unused memory back to the system, after large work. */
export function releaseMemory(): void {
  if (process.versions.bun) Bun.gc(true);
}

/** Nearly all that is read of a large file is garbage at once, and the collector by itself lets that pile up. */
const COLLECT_LENGTH = 16 << 20;
let uncollected = 0;

/** Says that this much more has been read and dropped. */
export function releaseAfter(length: number): void {
  uncollected += length;
  if (uncollected < COLLECT_LENGTH) return;
  uncollected = 0;
  releaseMemory();
}

export async function* collecting(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  for await (const chunk of chunks) {
    releaseAfter(chunk.length);
    yield chunk;
  }
}

/** A collection takes longer the more is stored, so it waits until the process has grown by this share. */
const GROWTH = 1.15;
let collectedAt = 0;

export function releaseIfGrown(): void {
  const resident = process.memoryUsage.rss();
  if (collectedAt > 0 && resident > collectedAt * GROWTH) releaseMemory();
  if (collectedAt === 0 || resident < collectedAt || resident > collectedAt * GROWTH)
    collectedAt = process.memoryUsage.rss();
}
