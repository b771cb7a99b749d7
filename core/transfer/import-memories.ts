import { isDeepStrictEqual } from "node:util";
import { UNDIGESTED_BOOKMARK } from "../capture/digest/refresh.ts";
import { asRevision, mergeMemories } from "../merge/memory.ts";
import { partsChanged } from "../merge/stamps.ts";
import type { Memory, Part, Revision } from "../model/memory.ts";
import { isDigest } from "../model/memory.ts";
import type { RecordOf } from "../model/records.ts";
import type { Context } from "../operation.ts";
import { ensureProject } from "../projects/catalog.ts";
import { passagesOf } from "../search/passages.ts";
import type { Draft } from "../space/draft.ts";
import type { LoadedSpace } from "../space/loaded-space.ts";
import { isOfSession } from "../space/lookup.ts";
import { embedWaiting, vectorsFor } from "../write/embed.ts";
import { unknownTo } from "../write/history.ts";
import { relink } from "../write/relink.ts";
import { type IncomingMemory, identify, readBefore, scrubbedHistory } from "./incoming.ts";
import { changeTo, type Imported, type ImportOptions } from "./outcome.ts";
import { reread } from "./reread.ts";
import { decodeVectors } from "./vectors.ts";

/** What decides whether an approved rule binds, where, and with which words. */
const BINDING: readonly Part[] = ["text", "state", "kind", "project", "paths", "expiry", "muted", "outdated"];

/** A stored memory with a record merged in, and what that adds to its history. */
interface Update {
  known: Memory;
  memory: Memory;
  history: Revision[];
}

/** Gives each incoming memory with a new text its vectors: those that it carries, or else fresh ones, or none for now. */
export async function embedIncoming(
  { actor, ports, space }: Context,
  loaded: LoadedSpace,
  batch: readonly IncomingMemory[],
  { background }: ImportOptions,
): Promise<void> {
  const wanting: IncomingMemory[] = [];
  const waiting: Memory[] = [];
  for (const incoming of batch) {
    const { record, fields } = incoming;
    const known = identify(loaded, incoming) ?? readBefore(loaded, actor, incoming);
    if (known && loaded.unembedded.has(known.id)) waiting.push(known);
    if (known && (known.content === fields.content || !identify(loaded, incoming))) continue;
    const carried = fields.content === record.content ? record.vectors : undefined;
    incoming.vectors = carried ? decodeVectors(carried, ports.vectorModel, passagesOf(fields).length) : undefined;
    if (!incoming.vectors) wanting.push(incoming);
  }
  const vectors = background
    ? []
    : await vectorsFor(
        ports,
        wanting.map(({ fields }) => fields),
      );
  for (const [at, incoming] of wanting.entries()) incoming.vectors = vectors[at] ?? [];
  if (!background) await embedWaiting(ports, space, waiting);
}

/** Decides what a record does to the store as it is, and counts that in `result`. It changes nothing. */
export async function planMemory(
  context: Context,
  loaded: LoadedSpace,
  incoming: IncomingMemory,
  { trust }: ImportOptions,
  result: Imported,
): Promise<Update | "new" | undefined> {
  const known = identify(loaded, incoming);
  // A purge may have come since the batch was read.
  const isNew =
    !known && !readBefore(loaded, context.actor, incoming) && !loaded.catalog.tombstones.has(incoming.fields.uid);
  const update = known && context.actor.mayChange(known) ? await updateOf(context, known, incoming, trust) : undefined;
  const parts = update ? partsChanged(update.known, update.memory) : [];
  const isAllowed = trust || !known?.approved || !parts.some((part) => BINDING.includes(part));
  if (known && parts.length > 0) result.changes.push(changeTo(known, { action: "update", parts }, isAllowed));
  // Learning a fingerprint is no change that anybody could see.
  const isChanged = update && isAllowed && (incoming.isCopy || parts.length > 0);
  result[isNew ? "imported" : isChanged ? "updated" : "skipped"]++;
  return isNew ? "new" : isAllowed ? update : undefined;
}

export function storeMemory(draft: Draft, incoming: IncomingMemory, plan: Update | "new"): void {
  const { record, fields } = incoming;
  const wanted = plan === "new" ? fields : plan.memory;
  const isNewText = plan === "new" || plan.memory.content !== plan.known.content;
  // An earlier record of the same batch may have changed the text since the batch was embedded.
  const vectors = isNewText ? (incoming.vectors ?? []) : undefined;
  const project = wanted.project === null ? null : ensureProject(draft, wanted.project);
  const memory =
    plan === "new"
      ? draft.add({ ...fields, project }, vectors ?? [], record.id ?? undefined)
      : draft.put({ ...plan.memory, project, ...(isNewText && !incoming.isCopy && { outdated_by: null }) }, vectors);
  if (plan === "new" && incoming.isCopy && !record.stamps && isOfSession(memory))
    draft.setBookmark(UNDIGESTED_BOOKMARK, memory.id);
  draft.addHistory(memory.id, plan === "new" ? incoming.history : plan.history);
  if (vectors && record.linked) draft.link(memory.id, []);
  else if (vectors) relink(draft, memory, vectors);
}

/** Adds a stretch of a long history to its memory. */
export async function storeHistory(
  context: Context,
  record: RecordOf<"history">,
  options: ImportOptions,
): Promise<void> {
  const { actor, ports, space } = context;
  await space.write(async (draft) => {
    const memory = draft.loaded.lookup.byUid(record.uid);
    if (!memory || !actor.mayChange(memory)) return;
    const entries = await ports.store.revisions(space.name, [memory.id]);
    draft.addHistory(memory.id, unknownTo(entries, scrubbedHistory(record.revisions, options)));
  });
}

/** Undefined if the record changes nothing. */
async function updateOf(
  context: Context,
  known: Memory,
  given: IncomingMemory,
  trust: boolean,
): Promise<Update | undefined> {
  // A text that is stored here as it is in the record is the same text, even if today's rules would scrub it.
  const isSameText = given.record.content === known.content;
  const incoming = isSameText ? { ...given, fields: { ...given.fields, content: known.content } } : given;
  const needsHistory = incoming.fields.content !== known.content || incoming.history.length > 0;
  const entries = needsHistory ? await context.ports.store.revisions(known.space, [known.id]) : [];
  const copy = incoming.isCopy ? copyOf(known, incoming, trust) : undefined;
  const memory = copy ? mergeMemories(known, copy) : reread(known, entries, incoming, context.now);
  const replaced = [known, ...(copy ? [copy] : [])].filter(
    ({ content }) => content !== memory.content && !isDigest(known),
  );
  const history = unknownTo(entries, [...incoming.history, ...replaced.map((old) => asRevision(old, memory))]);
  return history.length === 0 && isDeepStrictEqual(memory, known) ? undefined : { known, memory, history };
}

function copyOf(known: Memory, { record, fields }: IncomingMemory, trust: boolean): Memory {
  const copy = { ...fields, id: known.id, space: known.space };
  if (trust && record.stamps) return copy;
  // Such a record comes without an approval, or with a guess at its text's stamp. It takes neither from the same text.
  const text = copy.content === known.content && {
    approved: known.approved || copy.approved,
    origin: known.origin === "person" ? known.origin : copy.origin,
  };
  if (trust) return { ...copy, ...text };
  // Nor may a stranger's file hand a private memory to another agent, or move one that nobody moved.
  const { author: _, ...stamps } = copy.stamps;
  const project = (stamps.project ?? 0) > (known.stamps.project ?? 0) ? copy.project : known.project;
  return { ...copy, ...text, agent_id: known.agent_id, project, stamps };
}
