import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import type { TransferRecord } from "../../core/model/records.ts";
import { readJson, replaceFile } from "../../platform/disk.ts";
import { saveText } from "../../transfer/save.ts";
import { writeSnapshot } from "../../transfer/snapshot.ts";
import type { Extent, Salvaged } from "./increments.ts";
import { readIncrements } from "./increments.ts";
import { damageIn } from "./salvage.ts";

const BASE = ".jsonl.gz";

/** What a generation holds. It is written last, so it never claims more than the files have. */
export interface Coverage {
  /** Up to when it is complete. */
  at: string;
  epoch: string;
  /** A hash of the keys and members, which the change log does not cover. */
  access: string;
  positions: Record<string, number>;
  baseRecords: number;
  addedRecords: number;
  /** Absent in format 1. */
  increments?: Extent;
}

/** An ordinary snapshot of the whole store, and a file of the records that changed after it, in order. */
export class Generation {
  readonly basePath: string;
  readonly incrementsPath: string;
  readonly #coveragePath: string;

  constructor(folder: string, name: string) {
    this.basePath = join(folder, name + BASE);
    this.incrementsPath = join(folder, `${name}.increments.jsonl`);
    this.#coveragePath = join(folder, `${name}.json`);
  }

  /** Newest first. Names start with a number that only grows, as the clock may not. */
  static all(folder: string): Generation[] {
    const isFolder = statSync(folder, { throwIfNoEntry: false })?.isDirectory();
    // One whose base was deleted still counts, so that a restore reads its changes and says what is missing.
    const names = isFolder
      ? readdirSync(folder).flatMap((name) => /^(\d+)\.(?:increments\.jsonl|jsonl\.gz|json)$/.exec(name)?.[1] ?? [])
      : [];
    return [...new Set(names)]
      .sort()
      .reverse()
      .map((name) => new Generation(folder, name));
  }

  static next(folder: string): Generation {
    const last = Math.max(0, ...readdirSync(folder).map((name) => Number.parseInt(name, 10) || 0));
    return new Generation(folder, String(last + 1).padStart(8, "0"));
  }

  get coverage(): Coverage | undefined {
    return existsSync(this.basePath) ? readJson<Coverage>(this.#coveragePath) : undefined;
  }

  cover(coverage: Coverage): void {
    replaceFile(this.#coveragePath, JSON.stringify(coverage));
  }

  writeBase(records: AsyncIterable<TransferRecord>, at: string): Promise<void> {
    return saveText(this.basePath, writeSnapshot(records, { all_users: true, exported_at: at }));
  }

  increments(): AsyncGenerator<Salvaged> {
    return readIncrements(this.incrementsPath, readJson<Coverage>(this.#coveragePath)?.increments);
  }

  /** Reads both files through, and describes what a restore would miss. */
  async damage(): Promise<string[]> {
    const inBase = await damageIn(this.basePath);
    const found = inBase ? [`${basename(this.basePath)} is unreadable (${inBase})`] : [];
    for await (const each of this.increments()) {
      if ("lost" in each) found.push(`${basename(this.incrementsPath)} has lost ${each.lost}`);
    }
    return found;
  }

  delete(): void {
    for (const path of [this.#coveragePath, this.incrementsPath, this.basePath]) rmSync(path, { force: true });
  }
}
