/**
 * The folder that a carrier, such as Dropbox or git, copies between machines:
 *
 *     key-5b1e09c2.age                          the key, under the passphrase
 *     device-9f3c51aa/0000000042-d07a6e1b.age   a file of records, which is never changed once it is there
 *
 * The folder may be on a network mount that has stopped answering, so nothing here blocks the process or waits for ever.
 */
import { randomBytes } from "node:crypto";
import { mkdir, open, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { codeOf, MemoryError, messageOf } from "../core/errors.ts";

const KEY = /^key-[0-9a-f]{8}\.age$/;
const DEVICE = /^device-[0-9a-f]{8}$/;
const FILE = /^\d{10}-[0-9a-f]{8}\.age$/;
/** What iCloud leaves in place of a file that it has not downloaded. */
const PLACEHOLDER = /^\.(.+)\.icloud$/;
/** Several carriers leave a file with such a name alone. */
const DRAFT = /^\.~.+\.tmp$/;

const PATIENCE_MS = 30_000;

const READ_ONLY = "is read-only, or somebody else's. Make it writable";
const FULL = "is on a full disk. Free some space there";
const GONE = "is missing. Mount it, or run `memory sync init` with its new place";
const CAUSES: Record<string, string> = {
  EROFS: READ_ONLY,
  EACCES: READ_ONLY,
  EPERM: READ_ONLY,
  ENOSPC: FULL,
  EDQUOT: FULL,
  ENOENT: GONE,
  ENOTDIR: GONE,
};

export interface Listed {
  /** Its path in the folder. */
  name: string;
  /** Null for a placeholder. */
  bytes: number | null;
  modified: number;
}

export function randomName(prefix: string): string {
  return `${prefix}-${randomBytes(4).toString("hex")}`;
}

/** A new file's number is above all that its device has seen, so every device agrees on which of two is the later. */
export function fileName(device: string, number: number): string {
  return `${device}/${randomName(String(number).padStart(10, "0"))}.age`;
}

export function numberOf(name: string): number {
  return Number.parseInt(basename(name), 10);
}

export function deviceOf(name: string): string {
  return dirname(name);
}

export class SyncFolder {
  readonly path: string;
  readonly #signal: AbortSignal | undefined;
  /** Calls that were given up on and have not returned. Each holds a thread, so none is added to them. */
  #stuck = 0;

  constructor(path: string, signal?: AbortSignal) {
    this.path = path;
    this.#signal = signal;
  }

  /** The names of the keys and of the devices. */
  async top(patienceMs?: number): Promise<{ keys: string[]; devices: string[] }> {
    const names = (await this.#ask(() => readdir(this.path), patienceMs)).map(withoutPlaceholder).sort();
    return { keys: names.filter((name) => KEY.test(name)), devices: names.filter((name) => DEVICE.test(name)) };
  }

  /** The devices, if one of these keys is there. Without that it is not our folder: an empty mount point, say. */
  async devices(keys: readonly string[], patienceMs?: number): Promise<string[]> {
    const top = await this.top(patienceMs);
    if (top.keys.some((key) => keys.includes(key))) return top.devices;
    throw this.#failure(
      top.keys.length === 0
        ? "has lost its key, or is not mounted. Mount it, or run `memory sync init` on it to fill it again"
        : "was started anew with another key. Run `memory sync init` on it to join",
    );
  }

  async files(device: string): Promise<Listed[]> {
    const found = await this.#ask(() => readdir(join(this.path, device)).catch(unlessMissing));
    const files: Listed[] = [];
    for (const file of new Set(found?.map(withoutPlaceholder).filter((name) => FILE.test(name)))) {
      const name = `${device}/${file}`;
      const isStub = !found?.includes(file);
      const stats = isStub ? undefined : await this.#ask(() => stat(join(this.path, name)).catch(unlessMissing));
      if (isStub) files.push({ name, bytes: null, modified: 0 });
      if (stats?.isFile()) files.push({ name, bytes: stats.size, modified: stats.mtimeMs });
    }
    return files;
  }

  /** A file that cannot be read gives the cause. Only a folder that does not answer throws. */
  read(name: string): Promise<Uint8Array | { cause: string }> {
    return this.#ask(() =>
      readFile(join(this.path, name)).catch((error: unknown) => ({ cause: codeOf(error) ?? messageOf(error) })),
    );
  }

  /** The file appears whole and on disk, or not at all. The folder itself is never created. */
  write(name: string, bytes: Uint8Array): Promise<Listed> {
    const path = join(this.path, name);
    const draft = join(dirname(path), `.~${basename(path)}.tmp`);
    return this.#ask(async () => {
      await mkdir(dirname(path)).catch((error: unknown) => codeOf(error) === "EEXIST" || Promise.reject(error));
      try {
        await writeFile(draft, bytes, { mode: 0o600, flush: true });
        await rename(draft, path);
      } catch (error) {
        await rm(draft, { force: true }).catch(() => {});
        throw error;
      }
      // The files that this one replaces go next. Windows and some mounts cannot sync a folder.
      const folder = await open(dirname(path)).catch(() => undefined);
      await folder?.sync().catch(() => {});
      await folder?.close();
      return { name, bytes: bytes.length, modified: (await stat(path)).mtimeMs };
    });
  }

  remove(name: string): Promise<void> {
    return this.#ask(async () => {
      await rm(join(this.path, name), { force: true });
      await rm(join(this.path, deviceOf(name), `.${basename(name)}.icloud`), { force: true });
    });
  }

  /** Removes what a killed process left half written, which may hold text that is purged later. */
  removeDrafts(device: string): Promise<void> {
    return this.#ask(async () => {
      const names = (await readdir(join(this.path, device)).catch(unlessMissing)) ?? [];
      for (const name of names) if (DRAFT.test(name)) await rm(join(this.path, device, name), { force: true });
    });
  }

  #ask<T>(work: () => Promise<T>, patienceMs = PATIENCE_MS): Promise<T> {
    const silent = (): MemoryError => this.#failure("does not answer. Check its mount, or its carrier");
    if (this.#stuck > 0 || this.#signal?.aborted) return Promise.reject(silent());
    return new Promise((resolve, reject) => {
      const working = work().then(resolve, (error: unknown) =>
        reject(this.#failure(CAUSES[codeOf(error) ?? ""] ?? `cannot be used (${messageOf(error)}). Check its mount`)),
      );
      const giveUp = (): void => {
        stopWaiting();
        this.#stuck++;
        void working.finally(() => this.#stuck--);
        reject(silent());
      };
      const timer = setTimeout(giveUp, patienceMs);
      const stopWaiting = (): void => {
        clearTimeout(timer);
        this.#signal?.removeEventListener("abort", giveUp);
      };
      this.#signal?.addEventListener("abort", giveUp);
      void working.finally(stopWaiting);
    });
  }

  #failure(cause: string): MemoryError {
    return new MemoryError("storage", `Cannot sync: the folder ${this.path} ${cause}. Nothing is lost meanwhile.`);
  }
}

function withoutPlaceholder(name: string): string {
  return name.replace(PLACEHOLDER, "$1");
}

function unlessMissing(error: unknown): undefined {
  if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return undefined;
  throw error;
}
