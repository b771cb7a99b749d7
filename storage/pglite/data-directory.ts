import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { PGlite } from "@electric-sql/pglite";
import { readJson, replaceFile, syncFolder, syncTree } from "../../platform/disk.ts";
import { boot } from "./boot.ts";

const SET_ASIDE = "db.damaged-";

/**
 * PostgreSQL's directory under the home, and the files beside it that say what state it is in.
 * A process may be killed between any two steps here, and the next one finds its way from what is on disk.
 */
export class DataDirectory {
  readonly home: string;
  readonly path: string;
  /** Exists while the directory is being created or restored. Such a directory holds nothing that was acknowledged. */
  readonly #unfinished: string;
  /** Exists when a running owner found damage, for the next start to act on. */
  readonly #condemned: string;
  readonly #formatFile: string;

  constructor(home: string) {
    this.home = home;
    this.path = join(home, "db");
    this.#unfinished = `${this.path}.unfinished`;
    this.#condemned = `${this.path}.condemned`;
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
    const [next, old] = [`${this.path}.next`, `${this.path}.old`];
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
    return bootFresh(this.path);
  }

  async finish(): Promise<void> {
    await syncTree(this.path);
    remove(this.#unfinished);
    syncFolder(this.home);
  }

  condemn(): void {
    writeFileSync(this.#condemned, "");
  }

  /** Moves the directory out of the way, whole, and says where to. */
  setAside(): string {
    const aside = join(this.home, SET_ASIDE + new Date().toISOString().replaceAll(":", "-"));
    renameSync(this.path, aside);
    return aside;
  }

  setAsideBefore(): string[] {
    return readdirSync(this.home)
      .filter((name) => name.startsWith(SET_ASIDE))
      .map((name) => join(this.home, name));
  }

  /** Swaps the directory for a new one that `fill` has filled, and deletes the old. */
  async replace(current: PGlite, fill: (next: PGlite) => Promise<void>): Promise<PGlite> {
    const [next, old] = [`${this.path}.next`, `${this.path}.old`];
    const built = await bootFresh(next);
    await fill(built);
    await built.close();
    await syncTree(next);
    await current.close();
    renameSync(this.path, old);
    renameSync(next, this.path);
    syncFolder(this.home);
    remove(old);
    return boot(this.path);
  }
}

function bootFresh(path: string): Promise<PGlite> {
  mkdirSync(path, { mode: 0o700 });
  return boot(path, { fresh: true });
}

function remove(path: string): void {
  rmSync(path, { recursive: true, force: true });
}
