import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { PGlite } from "@electric-sql/pglite";
import { readJson, replaceFile, syncFolder, syncTree } from "../../platform/disk.ts";
import { boot } from "./boot.ts";

const SET_ASIDE = ".damaged-";

/** Where a damaged folder of the home goes. It is never deleted. */
export function setAsidePath(home: string, name: string): string {
  return join(home, name + SET_ASIDE + new Date().toISOString().replaceAll(":", "-"));
}

/**
 * PostgreSQL's directory under the home, and the files beside it that say what state it is in.
 * A process may be killed between any two steps here, and the next one finds its way from what is on disk.
 */
export class DataDirectory {
  readonly home: string;
  readonly path: string;
  /** Exists while the directory is being created or restored. Such a directory holds nothing that was acknowledged. */
  readonly #unfinished: string;
  /** Exists when a running daemon found damage, for the next start to act on. */
  readonly #condemned: string;
  readonly #formatFile: string;
  readonly #next: string;
  readonly #old: string;

  constructor(home: string) {
    this.home = home;
    this.path = join(home, "db");
    this.#unfinished = `${this.path}.unfinished`;
    this.#condemned = `${this.path}.condemned`;
    this.#next = `${this.path}.next`;
    this.#old = `${this.path}.old`;
    this.#formatFile = join(home, "store.json");
  }

  /** Kept outside the database, since a newer version's directory may not open at all. */
  get format(): number {
    return readJson<{ format: number }>(this.#formatFile)?.format ?? 0;
  }

  set format(format: number) {
    if (format !== this.format) replaceFile(this.#formatFile, JSON.stringify({ format }));
  }

  /** Completes or undoes what a killed process left, and tells what there is. */
  inspect(): "missing" | "damaged" | "present" {
    const [next, old] = [this.#next, this.#old];
    if (!existsSync(this.path) && existsSync(old) && existsSync(next)) renameSync(next, this.path);
    for (const leftover of [next, old]) remove(leftover);
    if (existsSync(this.#unfinished)) remove(this.path);
    if (!existsSync(this.path)) return "missing";
    // PGlite would start a new database over a directory that has lost this file.
    return existsSync(this.#condemned) || !existsSync(join(this.path, "PG_VERSION")) ? "damaged" : "present";
  }

  /** An empty database, which counts only once `finish` is called. */
  create(): Promise<PGlite> {
    writeFileSync(this.#unfinished, "");
    remove(this.#condemned);
    mkdirSync(this.path, { mode: 0o700 });
    return boot(this.path, { fresh: true });
  }

  async finish(format: number): Promise<void> {
    await syncTree(this.path);
    remove(this.#unfinished);
    this.format = format;
    syncFolder(this.home);
  }

  condemn(): void {
    writeFileSync(this.#condemned, "");
  }

  /** Moves the directory out of the way, whole, and says where to. */
  setAside(): string {
    const aside = setAsidePath(this.home, "db");
    renameSync(this.path, aside);
    return aside;
  }

  setAsideBefore(): string[] {
    return readdirSync(this.home)
      .filter((name) => name.includes(SET_ASIDE))
      .map((name) => join(this.home, name));
  }

  /** An empty folder for the database that is to take this one's place. */
  beginNext(): string {
    remove(this.#next);
    mkdirSync(this.#next, { mode: 0o700 });
    return this.#next;
  }

  /** Closes `current`, and opens the next database in its place. That must be closed, and on disk. */
  async swap(current: PGlite): Promise<PGlite> {
    await current.close();
    renameSync(this.path, this.#old);
    renameSync(this.#next, this.path);
    syncFolder(this.home);
    return boot(this.path);
  }

  /** Deletes the database that was swapped out, or the one that never was swapped in. */
  async removeSpares(): Promise<void> {
    if (!existsSync(this.path)) return;
    for (const spare of [this.#next, this.#old]) await rm(spare, { recursive: true, force: true });
  }
}

function remove(path: string): void {
  rmSync(path, { recursive: true, force: true });
}
