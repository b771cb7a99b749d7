import { appendFileSync, createReadStream, existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { TransferRecord } from "../../core/records.ts";
import { readJson, replaceFile } from "../../platform/disk.ts";
import { saveText } from "../../transfer/save.ts";
import { readSnapshotFile, writeSnapshot } from "../../transfer/snapshot.ts";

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
}

/** An ordinary snapshot of the whole store, and a file of the records that changed after it, in order. */
export class Generation {
  readonly basePath: string;
  readonly #incrementsPath: string;
  readonly #coveragePath: string;

  constructor(folder: string, name: string) {
    this.basePath = join(folder, name + BASE);
    this.#incrementsPath = join(folder, `${name}.increments.jsonl`);
    this.#coveragePath = join(folder, `${name}.json`);
  }

  /** Newest first. Names start with a number that only grows, as the clock may not. */
  static all(folder: string): Generation[] {
    const isFolder = statSync(folder, { throwIfNoEntry: false })?.isDirectory();
    const names = isFolder ? readdirSync(folder).filter((name) => /^\d+\.jsonl\.gz$/.test(name)) : [];
    return names
      .sort()
      .reverse()
      .map((name) => new Generation(folder, name.slice(0, -BASE.length)));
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

  /** Starts on a new line, in case the last append was cut short. */
  append(records: readonly TransferRecord[]): void {
    const lines = records.map((record) => JSON.stringify(record)).join("\n");
    appendFileSync(this.#incrementsPath, `\n${lines}\n`, { mode: 0o600, flush: true });
  }

  /** Yields nothing unless the base is sound. A torn increment is passed over: its records were written again after it. */
  async *records(): AsyncGenerator<TransferRecord> {
    yield* readSnapshotFile(this.basePath);
    if (!existsSync(this.#incrementsPath)) return;
    for await (const line of createInterface({ input: createReadStream(this.#incrementsPath) })) {
      const record = parsed(line);
      if (record) yield record;
    }
  }

  delete(): void {
    for (const path of [this.#coveragePath, this.#incrementsPath, this.basePath]) rmSync(path, { force: true });
  }
}

function parsed(line: string): TransferRecord | undefined {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
