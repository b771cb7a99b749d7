import * as z from "zod";
import { MemoryError } from "../errors.ts";
import { chosen, filter, select } from "../filter.ts";
import { comparable } from "../hashes.ts";
import type { Memory } from "../model/memory.ts";
import { id, query } from "../model/schemas.ts";
import { type MemoryView, viewOf } from "../model/view.ts";
import { type Context, operation } from "../operation.ts";
import type { Erased } from "../ports/ports.ts";
import { giveWay, pagesOf } from "../queue.ts";
import { memoriesAbout } from "../recall/about.ts";
import type { LoadedSpace } from "../space/loaded-space.ts";
import { idsThatHeld } from "../write/history.ts";
import { purge, tombstonesFor } from "../write/purge.ts";

const input = z.object({
  ids: z.array(id).default([]),
  filter: filter.default({}),
  /** Only those that are about this, by meaning. */
  about: query.optional(),
  all_projects: z.boolean().default(false),
  purge: z.boolean().default(false),
  /** After a purge: reply only once the disk is cleared, however long that takes. */
  wait: z.boolean().default(false),
  dry_run: z.boolean().default(false),
});
type Input = z.output<typeof input>;

export interface Forgotten extends Partial<Erased> {
  /** How many were forgotten, or would be. */
  forgotten: number;
  ids: number[];
  /** The memories themselves, unless they were purged. */
  memories: MemoryView[];
  dry_run: boolean;
  purged: boolean;
  /** After a purge: other memories that hold the same text, now or in their history. */
  also_in?: number[];
}

/** Takes memories out of recall, where they can be restored. A purge destroys them instead. */
export const forget = operation({
  action: "forget",
  input,
  async run(context, asked): Promise<Forgotten> {
    const { actor, caller, space, now } = context;
    const doomed = await pickerFor(context, asked);
    const reply = (memories: readonly Memory[]): Forgotten => ({
      forgotten: memories.length,
      ids: memories.map((memory) => memory.id),
      memories: asked.purge && !asked.dry_run ? [] : memories.map((memory) => viewOf(memory, now)),
      dry_run: asked.dry_run,
      purged: asked.purge && !asked.dry_run,
    });
    if (asked.purge && actor.isAgent) {
      throw new MemoryError(
        "forbidden",
        "Cannot purge as an agent. Forget the memory, or ask a person to run `memory forget --purge`.",
      );
    }
    if (!asked.purge && !asked.dry_run) {
      return space.write((draft) => {
        const hide = (memory: Memory): Memory =>
          memory.state === "forgotten" ? memory : draft.edit(memory, { state: "forgotten" }, now);
        return reply(doomed(draft.loaded).map(hide));
      }, caller.request_id);
    }

    const memories = doomed(await space.read());
    if (!asked.purge) return reply(memories);
    const isDone = asked.dry_run || memories.length === 0;
    const erased = isDone ? {} : await purge(context, await tombstonesFor(context, memories), asked.wait);
    return { ...reply(memories), also_in: await holdersOf(context, memories), ...erased };
  },
});

/** A search by meaning takes the model, so it is done before the space is locked. */
async function pickerFor(context: Context, asked: Input): Promise<(loaded: LoadedSpace) => Memory[]> {
  const { about, ids, purge } = asked;
  if (about !== undefined && ids.length > 0) {
    throw new MemoryError("invalid", "Cannot forget: give either ids or --about, and not both.");
  }
  const filter = about === undefined ? asked.filter : { ...asked.filter, state: asked.filter.state ?? "all" };
  const picked = (loaded: LoadedSpace): Memory[] =>
    chosen(context, loaded, { ...asked, filter }, "forget").filter(
      ({ state }) => purge || ids.length > 0 || state !== "forgotten",
    );
  if (about === undefined) return picked;
  const found = await memoriesAbout(context, about, picked(await context.space.read()));
  return ({ index }) => found.flatMap(({ id }) => index.get(id) ?? []);
}

/** Searching every memory for every purged text is quadratic, so a bulk purge is checked for this many. */
const SEARCHED_TEXTS = 200;

async function holdersOf(context: Context, purged: readonly Memory[]): Promise<number[]> {
  const { ports, space } = context;
  const texts = purged.slice(0, SEARCHED_TEXTS).map((memory) => comparable(memory.content));
  const holds = (content: string): boolean => {
    const text = comparable(content);
    return texts.some((wanted) => text.includes(wanted));
  };
  const gone = new Set(purged.map((memory) => memory.id));
  const once = await idsThatHeld(ports.store, space.name, holds);
  const holders: number[] = [];
  for (const page of pagesOf(select(context, await space.read(), {}), 2000)) {
    holders.push(
      ...page.filter(({ id, content }) => !gone.has(id) && (once.has(id) || holds(content))).map(({ id }) => id),
    );
    await giveWay();
  }
  return holders;
}
