import * as z from "zod";
import { keeperOf, ownerOf, requireKeeper } from "../access/actor.ts";
import { type Filter, filter, passing, select } from "../filter.ts";
import type { Memory } from "../model/memory.ts";
import type { TransferRecord } from "../model/records.ts";
import { type Context, operation } from "../operation.ts";
import type { Ports } from "../ports/ports.ts";
import type { RevisionEntry } from "../ports/store.ts";
import type { LoadedSpace } from "../space/loaded-space.ts";
import {
  accessRecords,
  bytesOf,
  historyRecords,
  isLong,
  keepsVectors,
  keptOutRecords,
  linkRecords,
  memoryRecords,
  projectRecords,
} from "../transfer/export-records.ts";
import { inPages } from "../write/history.ts";

/** Small enough that a recall which comes in between two pages hardly waits. */
const PAGE = { memories: 200, characters: 1_000_000 };

const HISTORY_PAGE_BYTES = 8_000_000;

/** A space is written as its catalog, its memories, their long histories, then their links, so that every name is known when it is used. */
const cursor = z.object({
  space: z.string(),
  part: z.enum(["catalog", "memories", "history", "links"]),
  /** An id; in the history, a count of revisions. */
  after: z.int(),
});
type Cursor = z.output<typeof cursor>;

export interface ExportPage {
  records: TransferRecord[];
  /** Pass it back for the next page. Null after the last. */
  cursor: Cursor | null;
}

/** One page of all that the caller has, in every project and state unless a filter says otherwise. */
export const exportRecords = operation({
  action: "export",
  input: z.object({
    filter: filter.default({}),
    all_users: z.boolean().default(false),
    /** `few` is for the automatic snapshots. */
    vectors: z.union([z.boolean(), z.literal("few")]).default(true),
    cursor: cursor.nullish(),
  }),
  async run(context, asked): Promise<ExportPage> {
    const { actor, caller, engine } = context;
    if (asked.all_users) requireKeeper(actor, "export every user's memories");
    const spaces = asked.all_users ? await everySpace(context.ports) : [actor.space];
    const at = asked.cursor ?? startOf(spaces[0]);
    if (!at) return { records: [], cursor: null };

    const within = asked.all_users ? engine.contextOf(keeperOf(at.space), caller) : context;
    const page = await pageOf(within, at, asked.filter, asked.vectors);
    const owner = ownerOf(at.space);
    return {
      records: asked.all_users ? page.records.map((record) => ({ ...record, owner })) : page.records,
      cursor: page.cursor ?? startOf(spaces.find((space) => space > at.space)),
    };
  },
});

function startOf(space: string | undefined): Cursor | null {
  return space === undefined ? null : { space, part: "catalog", after: 0 };
}

/** Users and teams that have only keys or members so far count too. */
export async function everySpace({ store, directory }: Ports): Promise<string[]> {
  const users = (await directory.keys()).map((key) => `user:${key.user_id}`);
  const teams = (await directory.members()).map((member) => `team:${member.team}`);
  return [...new Set([...(await store.spaces()), ...users, ...teams])].sort();
}

async function pageOf(context: Context, at: Cursor, wanted: Filter, vectors: boolean | "few"): Promise<ExportPage> {
  const { ports, space } = context;
  const loaded = await space.read();
  const isWanted = passing(context, loaded.catalog, wanted);
  const next = (part: Cursor["part"]): Cursor => ({ ...at, part, after: 0 });
  if (at.part === "catalog") return { records: await catalogOf(context, loaded, wanted), cursor: next("memories") };
  if (at.part === "history") {
    const histories = Map.groupBy(await ports.store.revisions(space.name, "all"), ({ id }) => loaded.index.get(id));
    const long = [...histories].flatMap(([memory, entries]) =>
      memory && isWanted(memory) && isLong(entries) ? entries : [],
    );
    const [page] = inPages(long.slice(at.after), HISTORY_PAGE_BYTES);
    if (!page) return { records: [], cursor: next("links") };
    const records = await Array.fromAsync(historyRecords(context, loaded, page));
    return { records, cursor: { ...at, after: at.after + page.length } };
  }
  const ids = await ports.store.ids(space.name, { after: at.after, limit: PAGE.memories });
  if (ids.length === 0) return { records: [], cursor: at.part === "memories" ? next("history") : null };
  const memories = ids.flatMap((id) => loaded.index.get(id) ?? []).filter(isWanted);
  const entries = at.part === "links" ? [] : await ports.store.revisions(space.name, ids);
  const page = at.part === "links" ? memories : firstPage(memories, entries);
  const after = page.length < memories.length ? page[page.length - 1].id : ids[ids.length - 1];
  const records = await (at.part === "links"
    ? linkRecords(context, loaded, page)
    : memoryRecords(context, page, entries, vectors === "few" ? keepsVectors : () => vectors));
  return { records, cursor: { ...at, after } };
}

async function catalogOf(context: Context, loaded: LoadedSpace, wanted: Filter): Promise<TransferRecord[]> {
  if (!context.actor.isAgent && Object.values(wanted).every((value) => value === undefined)) {
    return [
      ...projectRecords(loaded, () => true),
      ...keptOutRecords(loaded.catalog),
      ...(await accessRecords(context)),
    ];
  }
  const used = new Set(select(context, loaded, wanted).map((memory) => memory.project));
  return projectRecords(loaded, (project) => used.has(project));
}

function firstPage(memories: readonly Memory[], entries: readonly RevisionEntry[]): Memory[] {
  const histories = Map.groupBy(entries, ({ id }) => id);
  let characters = 0;
  return memories.filter(({ id, content }) => {
    const fits = characters < PAGE.characters;
    characters += content.length + bytesOf(histories.get(id) ?? []);
    return fits;
  });
}
