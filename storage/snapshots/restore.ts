import { existsSync } from "node:fs";
import { basename } from "node:path";
import { keeperOf } from "../../core/access/actor.ts";
import type { Engine } from "../../core/engine.ts";
import { KEEPER } from "../../core/model/caller.ts";
import type { TransferRecord } from "../../core/model/records.ts";
import { mergeRecords } from "../../core/transfer/import-records.ts";
import { Generation } from "./generation.ts";
import { nameOf, type Salvaged } from "./increments.ts";
import { safeguardsPath } from "./safeguards.ts";
import { damageIn, salvage } from "./salvage.ts";

const BATCH = { records: 500, characters: 4_000_000 };

export interface Restored {
  /** The base that was restored. Undefined if none was sound. */
  from: string | undefined;
  /** What was stored after this time is missing. Unknown if the generation's own note of it is lost. */
  completeUntil: string | undefined;
  /** All that was damaged, file by file. */
  losses: string[];
}

/**
 * Fills an empty store from the newest generation whose base is sound, and adds the changes of any newer ones, which
 * merge in like any other records. With no sound base it takes what can be read. Undefined if there are no snapshots.
 */
export async function restoreNewest(folder: string, engine: Engine): Promise<Restored | undefined> {
  const generations = Generation.all(folder);
  const safeguards = safeguardsPath(folder);
  if (generations.length === 0 && !existsSync(safeguards)) return undefined;
  const losses: string[] = [];
  const isSound = async (path: string, meaning: string): Promise<boolean> => {
    const damage = await damageIn(path);
    if (damage) losses.push(`${basename(path)} is unreadable (${damage}), ${meaning}`);
    return !damage;
  };
  const isGuarded =
    existsSync(safeguards) &&
    (await isSound(safeguards, "so check `memory agent list` for keys that you revoked lately"));
  const used: Generation[] = [];
  let sound: Generation | undefined;
  for (const generation of generations) {
    used.unshift(generation);
    if (await isSound(generation.basePath, "so what only it held is missing")) sound = generation;
    if (sound) break;
  }

  const restore = async (path: string, salvaged: AsyncIterable<Salvaged>): Promise<void> => {
    const isStale = ({ type }: TransferRecord): boolean =>
      isGuarded && path !== safeguards && (type === "agent" || type === "member");
    for (const lost of await replay(engine, salvaged, isStale)) losses.push(`${basename(path)} has lost ${lost}`);
  };
  if (isGuarded) await restore(safeguards, salvage(safeguards));
  for (const generation of used) {
    if (!sound || generation === sound) await restore(generation.basePath, salvage(generation.basePath));
    await restore(generation.incrementsPath, generation.increments());
  }
  return { from: sound?.basePath, completeUntil: sound?.coverage?.at, losses };
}

/** Returns what could not be read or stored. */
async function replay(
  engine: Engine,
  salvaged: AsyncIterable<Salvaged>,
  isStale: (record: TransferRecord) => boolean,
): Promise<string[]> {
  const context = engine.contextOf(keeperOf(`user:${KEEPER.user}`), KEEPER);
  const losses: string[] = [];
  let [batch, characters]: [TransferRecord[], number] = [[], 0];
  const send = async (): Promise<void> => {
    const { errors } = await mergeRecords(context, batch, {
      trust: true,
      dry_run: false,
      verbatim: true,
      background: true,
    });
    losses.push(...errors.map(({ index, message }) => `${nameOf(batch[index])} (${message})`));
    [batch, characters] = [[], 0];
  };
  for await (const each of salvaged) {
    if ("lost" in each) losses.push(each.lost);
    if ("lost" in each || isStale(each.record)) continue;
    // A batch's projects are merged first, and the records before a rename still use the old name.
    const mayRename = each.record.type === "project" && batch.at(-1)?.type !== "project";
    if (mayRename || batch.length === BATCH.records || characters > BATCH.characters) await send();
    batch.push(each.record);
    characters += each.characters;
  }
  await send();
  return losses;
}
