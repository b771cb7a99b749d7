import {
  chmodSync,
  closeSync,
  existsSync,
  fsyncSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statfsSync,
  writeFileSync,
} from "node:fs";
import { open, readdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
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

export const DRAFT_ENDING = ".partial";

/** The one way in which a file is written: a draft is filled beside it and then takes its place, so it appears whole or not at all. */
export class Replacement implements Disposable {
  readonly draft: string;
  readonly #path: string;

  constructor(path: string) {
    this.#path = path;
    this.draft = join(dirname(path), `.${basename(path).slice(0, 50)}.${crypto.randomUUID()}${DRAFT_ENDING}`);
  }

  commit(): void {
    renameSync(this.draft, this.#path);
  }

  [Symbol.dispose](): void {
    if (existsSync(this.draft)) rmSync(this.draft);
  }
}

/** The file is owner-only and on disk, unless the options say otherwise. */
export function replaceFile(path: string, data: string | Uint8Array, { mode = 0o600, flush = true } = {}): void {
  using replacement = new Replacement(path);
  writeFileSync(replacement.draft, data, { flag: "wx", mode: 0o600, flush });
  if (mode !== 0o600) chmodSync(replacement.draft, mode);
  replacement.commit();
}

/** Removes the drafts that a killed process left in a folder. Nobody may be writing there. */
export function removeDrafts(folder: string): void {
  for (const name of readdirSync(folder)) if (name.endsWith(DRAFT_ENDING)) rmSync(join(folder, name), { force: true });
}

/** Undefined for a file that is missing or is not JSON. */
export function readJson<T>(path: string): T | undefined {
  try {
    return JSON.parse(readFileSync(path, "utf8"));
  } catch {
    return undefined;
  }
}
