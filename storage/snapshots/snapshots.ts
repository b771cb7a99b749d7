import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { keeperOf, ownerOf } from "../../core/access.ts";
import { KEEPER } from "../../core/caller.ts";
import { digest } from "../../core/digest.ts";
import type { Engine } from "../../core/engine.ts";
import type { ExportPage } from "../../core/operations/export.ts";
import { giveWay, pagesOf, Queue } from "../../core/queue.ts";
import type { TransferRecord } from "../../core/records.ts";
import type { Touched } from "../../core/store.ts";
import { linkRecords, memoryRecords, projectRecords, tombstoneRecords } from "../../core/transfer/export-records.ts";
import { type Coverage, Generation } from "./generation.ts";

const KEPT_GENERATIONS = 3;
/** A new base is written once the increments outgrow the base, or this many records in a small store. */
const LEAST_RECORDS_BETWEEN_BASES = 1000;

/** The automatic snapshots: the way back from a damaged directory. A change costs about its own size. */
export class Snapshots {
  readonly #folder: string;
  readonly #engine: Engine;
  readonly #epoch: string;
  readonly #queue = new Queue();

  constructor(folder: string, engine: Engine, epoch: string) {
    this.#folder = folder;
    this.#engine = engine;
    this.#epoch = epoch;
  }

  get completeUntil(): string | null {
    return Generation.all(this.#folder)[0]?.coverage?.at ?? null;
  }

  /** Brings the newest generation up to date, or starts a new one. Writes nothing if nothing changed. */
  update(): Promise<void> {
    return this.#queue.run(async () => {
      const now = await this.#present();
      const [generation] = Generation.all(this.#folder);
      const covered = generation?.coverage;
      if (!generation && Object.keys(now.positions).length === 0) return;
      const pending =
        covered?.epoch === now.epoch && covered.access === now.access && (await this.#pending(covered, now));
      if (!covered || !pending) return this.#writeBase(now, KEPT_GENERATIONS);
      if (pending.size === 0) return;

      const addedRecords = [...pending.values()].reduce(
        (sum, { memories }) => sum + memories.length,
        covered.addedRecords,
      );
      if (addedRecords > Math.max(covered.baseRecords, LEAST_RECORDS_BETWEEN_BASES))
        return this.#writeBase(now, KEPT_GENERATIONS);
      for (const [space, touched] of pending) {
        for await (const records of this.#increments(space, touched)) {
          if (records.length > 0) generation.append(records.map((record) => ({ ...record, owner: ownerOf(space) })));
        }
      }
      generation.cover({ ...covered, ...now, addedRecords });
    });
  }

  /** Replaces every generation with one of the store as it is now. */
  rewrite(): Promise<void> {
    return this.#queue.run(async () => this.#writeBase(await this.#present(), 1));
  }

  async #present(): Promise<Omit<Coverage, "baseRecords" | "addedRecords">> {
    const { store, directory } = this.#engine.parts;
    const at = new Date().toISOString();
    const positions: Record<string, number> = {};
    for (const space of await store.spaces()) positions[space] = (await store.head(space)).position;
    const access = digest(JSON.stringify([await directory.keys(), await directory.members()]));
    return { at, epoch: this.#epoch, access, positions };
  }

  /** What changed in each space, or undefined if increments cannot say it. */
  async #pending(covered: Coverage, now: Pick<Coverage, "positions">): Promise<Map<string, Touched> | undefined> {
    const pending = new Map<string, Touched>();
    for (const [space, position] of Object.entries(now.positions)) {
      const from = covered.positions[space] ?? 0;
      if (from === position) continue;
      const touched = await this.#engine.parts.store.touched(space, from, position);
      if (!touched || touched.reshaped) return undefined;
      pending.set(space, touched);
    }
    return pending;
  }

  async *#increments(space: string, touched: Touched): AsyncGenerator<TransferRecord[]> {
    const context = this.#engine.contextOf(keeperOf(space), KEEPER);
    const replica = await context.space.read();
    if (touched.catalog) yield [...projectRecords(replica, () => true), ...tombstoneRecords(replica)];
    const embedded = new Set(touched.embedded);
    const memories = [...new Set([...touched.memories, ...touched.relinked])].flatMap(
      (id) => replica.index.get(id) ?? [],
    );
    for (const page of pagesOf(memories, 200)) {
      yield await memoryRecords(context, page, (id) => embedded.has(id));
      await giveWay();
    }
    for (const page of pagesOf(memories, 500)) yield await linkRecords(context, replica, page);
  }

  async #writeBase(now: Omit<Coverage, "baseRecords" | "addedRecords">, kept: number): Promise<void> {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    for (const name of readdirSync(this.#folder)) if (name.endsWith(".partial")) rmSync(join(this.#folder, name));
    const engine = this.#engine;
    let baseRecords = 0;
    async function* records(): AsyncGenerator<TransferRecord> {
      let cursor: ExportPage["cursor"] = null;
      do {
        const page: ExportPage = await engine.call("export", { all_users: true, cursor }, KEEPER);
        baseRecords += page.records.filter((record) => "content" in record).length;
        cursor = page.cursor;
        yield* page.records;
        await giveWay();
      } while (cursor);
    }
    const generation = Generation.next(this.#folder);
    await generation.writeBase(records(), now.at);
    generation.cover({ ...now, baseRecords, addedRecords: 0 });
    for (const old of Generation.all(this.#folder).slice(kept)) old.delete();
  }
}
