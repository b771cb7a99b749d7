import { mkdirSync } from "node:fs";
import { keeperOf, ownerOf } from "../../core/access/actor.ts";
import type { Engine } from "../../core/engine.ts";
import { sha256 } from "../../core/hashes.ts";
import { KEEPER } from "../../core/model/caller.ts";
import type { TransferRecord } from "../../core/model/records.ts";
import type { ExportPage } from "../../core/operations/export.ts";
import type { Touched } from "../../core/ports/store.ts";
import { giveWay, Queue } from "../../core/queue.ts";
import { changedRecords } from "../../core/transfer/changed-records.ts";
import { removeDrafts } from "../../platform/disk.ts";
import { type Coverage, Generation } from "./generation.ts";
import type { Extent } from "./increments.ts";
import { appendBlock } from "./increments.ts";
import { safeguardsPath, writeSafeguards } from "./safeguards.ts";
import { damageIn } from "./salvage.ts";

const KEPT_GENERATIONS = 3;
const NO_INCREMENTS: Extent = { bytes: 0, blocks: 0 };
/** A new base is written once the increments outgrow the base, or this many records in a small store. */
const LEAST_RECORDS_BETWEEN_BASES = 1000;

/** The automatic snapshots: the way back from a damaged directory. A change costs about its own size. */
export class Snapshots {
  readonly #folder: string;
  readonly #engine: Engine;
  readonly #epoch: string;
  readonly #queue = new Queue();
  /** Apart from the other, as a base may take a minute to write. */
  readonly #safeguarding = new Queue();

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
      if ([...pending.values()].some(({ optedOut }) => optedOut.length > 0)) await this.safeguard();
      let increments = covered.increments ?? NO_INCREMENTS;
      for (const [space, touched] of pending) {
        const context = this.#engine.contextOf(keeperOf(space), KEEPER);
        for await (const page of changedRecords(context, covered.positions[space] ?? 0, touched)) {
          const records = page.map((record) => ({ ...record, owner: ownerOf(space) }));
          if (records.length > 0) increments = appendBlock(generation.incrementsPath, increments, records);
        }
      }
      generation.cover({ ...covered, ...now, addedRecords, increments });
    });
  }

  /** Saves the keys, members, tombstones and opt-outs as they are now. */
  safeguard(): Promise<void> {
    return this.#safeguarding.run(() => {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      return writeSafeguards(this.#folder, this.#engine);
    });
  }

  /** Replaces every generation with one of the store as it is now. */
  rewrite(signal: AbortSignal): Promise<void> {
    return this.#queue.run(async () => this.#writeBase(await this.#present(), 1, signal));
  }

  /** Reads all that a restore would read first, and describes what it would miss. */
  damage(): Promise<string[]> {
    return this.#queue.run(async () => {
      const [newest] = Generation.all(this.#folder);
      if (!newest) return [];
      const inSafeguards = await this.#safeguarding.run(() => damageIn(safeguardsPath(this.#folder)));
      return [
        ...(await newest.damage()),
        ...(inSafeguards ? [`safeguards.jsonl is unreadable (${inSafeguards})`] : []),
      ];
    });
  }

  /** Starts a new generation if the newest is damaged. */
  async mend(): Promise<void> {
    if ((await this.damage()).length === 0) return;
    await this.#queue.run(async () => this.#writeBase(await this.#present(), KEPT_GENERATIONS));
  }

  async #present(): Promise<Omit<Coverage, "baseRecords" | "addedRecords">> {
    const { store, directory } = this.#engine.ports;
    const at = new Date().toISOString();
    const positions: Record<string, number> = {};
    for (const space of await store.spaces()) positions[space] = (await store.head(space)).position;
    const access = sha256(JSON.stringify([await directory.keys(), await directory.members()]));
    return { at, epoch: this.#epoch, access, positions };
  }

  /** What changed in each space, or undefined if increments cannot say it. */
  async #pending(covered: Coverage, now: Pick<Coverage, "positions">): Promise<Map<string, Touched> | undefined> {
    const pending = new Map<string, Touched>();
    for (const [space, position] of Object.entries(now.positions)) {
      const from = covered.positions[space] ?? 0;
      if (from === position) continue;
      const touched = await this.#engine.ports.store.touched(space, from, position);
      if (!touched) return undefined;
      pending.set(space, touched);
    }
    return pending;
  }

  async #writeBase(
    now: Omit<Coverage, "baseRecords" | "addedRecords">,
    kept: number,
    signal?: AbortSignal,
  ): Promise<void> {
    await this.safeguard();
    await this.#safeguarding.run(() => removeDrafts(this.#folder));
    const engine = this.#engine;
    let baseRecords = 0;
    async function* records(): AsyncGenerator<TransferRecord> {
      let cursor: ExportPage["cursor"] = null;
      do {
        const page: ExportPage = await engine.call("export", { all_users: true, vectors: "few", cursor }, KEEPER);
        baseRecords += page.records.filter((record) => "content" in record).length;
        cursor = page.cursor;
        yield* page.records;
        await giveWay();
        signal?.throwIfAborted();
      } while (cursor);
    }
    const generation = Generation.next(this.#folder);
    await generation.writeBase(records(), now.at);
    generation.cover({ ...now, baseRecords, addedRecords: 0, increments: NO_INCREMENTS });
    for (const old of Generation.all(this.#folder).slice(kept)) old.delete();
  }
}
