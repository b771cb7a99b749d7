import { closeSync, fsyncSync, openSync, readFileSync, renameSync, statfsSync, writeFileSync } from "node:fs";
import { open, readdir } from "node:fs/promises";
import { join } from "node:path";
import { pagesOf } from "../core/queue.ts";

/** Linux's numbers for NFS, SMB, CIFS, SMB2, AFS and Ceph. */
const NETWORK_FILE_SYSTEMS = new Set([0x6969, 0x517b, 0xff534d42, 0xfe534d42, 0x5346414f, 0x00c36400]);

export function freeBytes(path: string): number {
  const { bavail, bsize } = statfsSync(path);
  return bavail * bsize;
}

export function isOnNetwork(path: string): boolean {
  return process.platform === "linux" ? NETWORK_FILE_SYSTEMS.has(statfsSync(path).type >>> 0) : path.startsWith("\\\\");
}

/** Makes a folder's entries durable. Windows cannot open a folder, and does not need this. */
export function syncFolder(path: string): void {
  if (process.platform === "win32") return;
  const descriptor = openSync(path, "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Makes all that is under a folder durable. */
export async function syncTree(root: string): Promise<void> {
  const entries = await readdir(root, { recursive: true, withFileTypes: true });
  const syncFile = async (path: string): Promise<void> => {
    const file = await open(path, "r+");
    await file.sync().finally(() => file.close());
  };
  for (const page of pagesOf(entries, 64)) {
    await Promise.all(
      page.map((entry) => (entry.isDirectory() ? syncFolder : syncFile)(join(entry.parentPath, entry.name))),
    );
  }
  syncFolder(root);
}

/** Writes an owner-only file that appears whole or not at all. */
export function replaceFile(path: string, data: string | Uint8Array): void {
  const partial = `${path}.partial`;
  writeFileSync(partial, data, { mode: 0o600, flush: true });
  renameSync(partial, path);
}

/** Undefined for a file that is missing or is not JSON. */
export function readJson<T>(path: string): T | undefined {
  try {
    return JSON.parse(readFileSync(path, "utf8"));
  } catch {
    return undefined;
  }
}
