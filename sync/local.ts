/** The store's side of the comparison: which subjects may have changed, and what it holds on each. */
import type { Memory } from "../core/model/memory.ts";
import type { TransferRecord } from "../core/model/records.ts";
import { type RevisionEntry, type Tombstone, WHOLE_SPACE } from "../core/ports/store.ts";
import { giveWay, pagesOf } from "../core/queue.ts";
import type { LoadedSpace } from "../core/space/loaded-space.ts";
import { keptOutRecords, linkRecords, memoryRecords, projectRecords } from "../core/transfer/export-records.ts";
import { keptOutProjects, travelsIn } from "./kept-out.ts";
import { DAYS, subjectOf } from "./pieces.ts";
import type { Round } from "./round.ts";

/** What the store holds on one subject. */
export interface Item {
  subject: string;
  /** None if it is not here, or is kept out. A memory's record is without its history. */
  records: TransferRecord[];
  /** The records of the project that it is, or belongs to. */
  project: TransferRecord[];
  memory?: Memory;
  revisions: RevisionEntry[];
  /** Why no file may hold its text. */
  withdrawn?: "holds_purged" | "holds_kept_out";
}

const NOTED_AT_ONCE = 5000;

/** Notes the subjects of the commits since the last round. If the log cannot tell, that is every subject. */
export async function noteChanges(
  { context, ledger, membership }: Round,
  epoch: string,
): Promise<{ isNewBasis: boolean }> {
  const { ports, space } = context;
  const head = await ports.store.head(space.name);
  const { index, catalog } = await space.read();
  const keptOut = keptOutProjects(catalog, membership.excluded).flatMap(({ uids }) => uids);
  const basis = JSON.stringify([epoch, head.era, keptOut.sort()]);
  const position = ledger.get("position") ?? 0;
  // A store that was restored may lack what was merged before, and only the folder has that now.
  const isNewBasis = ledger.get("basis") !== basis || position > head.position;
  if (isNewBasis) {
    ledger.atomically(() => {
      ledger.clear();
      ledger.set("basis", basis);
      ledger.set("position", -1);
    });
  } else if (position === head.position) return { isNewBasis };

  const from = ledger.get("position") ?? -1;
  const touched = from < 0 ? undefined : await ports.store.touched(space.name, from, head.position);
  const memories = touched
    ? [...touched.memories, ...touched.relinked, ...touched.revised].flatMap((id) => index.get(id) ?? [])
    : [...index.all()];
  const buried = [...(touched?.buried ?? catalog.tombstones.keys())];
  if (buried.some((uid) => isPurge(catalog.tombstones.get(uid)))) ledger.set("purged", true);
  const uids = [...buried, ...memories.map(({ uid }) => uid)];
  const projects = [...catalog.projects.values()].map(({ uids: [uid] }) => subjectOf("project", uid));
  const subjects = [
    ...(touched?.catalog === false ? [] : [DAYS, ...projects]),
    ...[...(touched?.optedOut ?? catalog.optOuts.keys())].map((session) => subjectOf("session", session)),
    ...uids.map((uid) => subjectOf("memory", uid)),
  ];
  for (const page of pagesOf(subjects, NOTED_AT_ONCE)) {
    ledger.atomically(() => ledger.unsettle(page));
    await giveWay();
  }
  ledger.set("position", head.position);
  return { isNewBasis };
}

/** Read under the space's lock, so that a text and its vectors belong together. */
export function itemsOf({ context, membership }: Round, subjects: string[], withVectors: boolean): Promise<Item[]> {
  return context.space.write(async ({ loaded }) => {
    const travels = travelsIn(loaded.catalog, membership.excluded);
    const items = subjects.map((subject) => itemOf(loaded, subject, membership.excluded, travels));
    const byUid = new Map(items.flatMap((item) => (item.memory ? [[item.memory.uid, item]] : [])));
    const memories = items.flatMap(({ memory }) => memory ?? []);
    // A link must not name a memory that stays here.
    const seeing = { ...context, actor: { ...context.actor, sees: (memory: unknown) => travels(memory as Memory) } };
    const records = [
      ...(await memoryRecords(context, memories, [], () => withVectors)),
      ...(await linkRecords(seeing, loaded, memories)),
    ];
    for (const record of records) {
      // The person's login may be another on the next machine.
      const { user_id: _, ...portable } = record as { uid: string; user_id?: string };
      byUid.get(portable.uid)?.records.push(portable as TransferRecord);
    }
    const ids = memories.map(({ id }) => id);
    const histories = Map.groupBy(await context.ports.store.revisions(loaded.name, ids), ({ id }) => id);
    const byProject = Map.groupBy(byUid.values(), ({ memory }) => memory?.project);
    for (const [name, members] of byProject) {
      const project = projectRecords(loaded, (each) => each === name);
      for (const item of members)
        Object.assign(item, { project, revisions: histories.get(item.memory?.id ?? 0) ?? [] });
    }
    return items;
  });
}

function itemOf(
  loaded: LoadedSpace,
  subject: string,
  excluded: readonly string[],
  travels: (memory: Memory) => boolean,
): Item {
  const { catalog, lookup } = loaded;
  const empty: Item = { subject, records: [], project: [], revisions: [] };
  const [sort] = subject.split(" ", 1);
  const name = subject.slice(sort.length + 1);
  if (sort === DAYS) return { ...empty, records: projectRecords(loaded, (each) => each === WHOLE_SPACE) };
  if (sort === "session") return { ...empty, records: keptOutRecords(catalog, { buried: [], optedOut: [name] }) };
  if (sort === "project") {
    const project = [...catalog.projects.values()].find(({ uids }) => uids[0] === name);
    if (project && keptOutProjects(catalog, excluded).includes(project))
      return { ...empty, withdrawn: "holds_kept_out" };
    return { ...empty, project: projectRecords(loaded, (each) => each === project?.name) };
  }
  const memory = lookup.byUid(name);
  if (memory) return travels(memory) ? { ...empty, memory } : { ...empty, withdrawn: "holds_kept_out" };
  const records = keptOutRecords(catalog, { buried: [name], optedOut: [] });
  return { ...empty, records, withdrawn: isPurge(catalog.tombstones.get(name)) ? "holds_purged" : undefined };
}

/** A tombstone with no digests is of a memory that was only let go, which promises no erasure. */
function isPurge(tombstone: Tombstone | undefined): boolean {
  return tombstone !== undefined && tombstone.digests.length > 0;
}
