import * as z from "zod";
import { keeperOf, ownerOf, requireKeeper } from "../access.ts";
import { type Filter, filter, select } from "../filter.ts";
import type { Memory } from "../memory.ts";
import { type Context, operation } from "../operation.ts";
import type { TransferRecord } from "../records.ts";
import {
  accessRecords,
  linkRecords,
  memoryRecords,
  projectRecords,
  tombstoneRecords,
} from "../transfer/export-records.ts";

const PAGE = { memories: 500, characters: 2_000_000 };

/** A space is written as its catalog, its memories, then their links, so that every name is known when it is used. */
const cursor = z.object({ space: z.string(), part: z.enum(["catalog", "memories", "links"]), after: z.int() });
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
    vectors: z.boolean().default(true),
    cursor: cursor.nullish(),
  }),
  async run(context, asked): Promise<ExportPage> {
    const { actor, caller, engine } = context;
    if (asked.all_users) requireKeeper(actor, "export every user's memories");
    const spaces = asked.all_users ? await everySpace(context) : [actor.space];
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
async function everySpace({ parts: { store, directory } }: Context): Promise<string[]> {
  const users = (await directory.keys()).map((key) => `user:${key.user_id}`);
  const teams = (await directory.members()).map((member) => `team:${member.team}`);
  return [...new Set([...(await store.spaces()), ...users, ...teams])].sort();
}

async function pageOf(context: Context, at: Cursor, wanted: Filter, vectors: boolean): Promise<ExportPage> {
  const { actor, space } = context;
  const replica = await space.read();
  const memories = select(context, replica, wanted);
  if (at.part === "catalog") {
    const isWhole = !actor.isAgent && Object.values(wanted).every((value) => value === undefined);
    const used = new Set(memories.map((memory) => memory.project));
    const records = [
      ...projectRecords(replica, (project) => isWhole || used.has(project)),
      ...(isWhole ? [...tombstoneRecords(replica), ...(await accessRecords(context))] : []),
    ];
    return { records, cursor: { ...at, part: "memories" } };
  }
  const page = firstPage(memories.filter(({ id }) => id > at.after).sort((a, b) => a.id - b.id));
  const last = page.at(-1);
  if (!last) return { records: [], cursor: at.part === "memories" ? { ...at, part: "links", after: 0 } : null };
  const records = await (at.part === "links"
    ? linkRecords(context, replica, page)
    : memoryRecords(context, page, () => vectors));
  return { records, cursor: { ...at, after: last.id } };
}

function firstPage(memories: readonly Memory[]): Memory[] {
  let characters = 0;
  return memories.slice(0, PAGE.memories).filter(({ content }) => {
    const fits = characters < PAGE.characters;
    characters += content.length;
    return fits;
  });
}
