/**
 * Each version of a note in the repository is stored once, as a memory whose origin is "repository". A caller sees those
 * whose files are in its own checkout just now. So two worktrees on different branches each see theirs, a deleted file's
 * note is gone at once, and an approval stays with the one text that it was given to.
 */
import { type Actor, KEYLESS_AGENT } from "../../core/access/actor.ts";
import { sha256 } from "../../core/hashes.ts";
import { guessCategory } from "../../core/language/category.ts";
import type { ProjectRef } from "../../core/model/caller.ts";
import { INITIAL, isStatement, type Memory, type NewMemory } from "../../core/model/memory.ts";
import type { Context } from "../../core/operation.ts";
import { ensureProject } from "../../core/projects/catalog.ts";
import { findProject } from "../../core/projects/identity.ts";
import { giveWay } from "../../core/queue.ts";
import { scrubSecrets } from "../../core/scrub/secrets.ts";
import type { LoadedSpace } from "../../core/space/loaded-space.ts";
import { purgedDigests, textDigest } from "../../core/write/purge.ts";
import { type NoteFile, readNotesFolder } from "./notes-folder.ts";

/** The context, with an actor who sees the notes of these checkouts and of no other. */
export async function withRepositoryNotes<Given extends Context>(
  context: Given,
  checkouts: readonly (ProjectRef | undefined)[],
): Promise<Given> {
  const { actor, caller, ports } = context;
  const present = new Set<number>();
  // A request over the network names no folder of this machine.
  for (const checkout of caller.channel === "http" || caller.team !== undefined ? [] : checkouts) {
    if (checkout?.root === undefined) continue;
    try {
      for (const { id } of await follow(context, checkout, checkout.root)) present.add(id);
    } catch (error) {
      ports.onFault("store the repository's notes", error);
    }
  }
  const isPresent = (memory: Partial<Memory>): boolean => memory.origin !== "repository" || present.has(memory.id ?? 0);
  const seeing: Actor = {
    ...actor,
    sees: (memory) => isPresent(memory) && actor.sees(memory),
    mayChange: (memory) => isPresent(memory) && actor.mayChange(memory),
  };
  return { ...context, actor: seeing };
}

/** The memories of a checkout's notes, which are stored if they are new. It writes nothing if none is. */
async function follow(context: Context, checkout: ProjectRef, root: string): Promise<Memory[]> {
  const { space, now } = context;
  const { notes } = await readNotesFolder(root);
  if (notes.length === 0) return [];
  const loaded = await space.read();
  const project = findProject(loaded.catalog, checkout)?.name;
  const present: Memory[] = [];
  const fresh: [NoteFile, NewMemory][] = [];
  for (const note of notes) {
    const stored = storedAs(loaded, note, project);
    if (!stored?.approved && (await isOwn(context, loaded, note, project))) continue;
    if (stored) present.push(stored);
    else if (!wasPurged(loaded, note)) fresh.push([note, await memoryOf(context, note)]);
  }
  const storable = fresh.filter(([, { content }]) => content !== "");
  // A note that is checked in still holds, however long nobody has asked for it.
  const faded = present.filter(({ state, expires_at }) => state === "faded" && expires_at === null);
  if (storable.length + faded.length === 0) return present;

  return space.write((draft) => {
    for (const { id } of faded) {
      const memory = draft.loaded.index.get(id);
      if (memory?.state === "faded") draft.put({ ...memory, state: "active", last_accessed_at: now });
    }
    const project = ensureProject(draft, checkout);
    const added = storable.map(
      ([note, fields]) => storedAs(draft.loaded, note, project) ?? draft.add({ ...fields, project }, []),
    );
    return [...present, ...added];
  });
}

/** Once a person has edited it here it is their own memory, and stands in for the file's text. */
function storedAs({ lookup }: LoadedSpace, note: NoteFile, project: string | undefined): Memory | undefined {
  return lookup.byFingerprint(note.fingerprint, (memory) => memory.project === project);
}

/** Whether the person has the text in a memory of their own, or had it in the one that the file was written from. */
async function isOwn(
  { actor, ports }: Context,
  { lookup, name }: LoadedSpace,
  note: NoteFile,
  project: string | undefined,
): Promise<boolean> {
  const isTheirs = (memory: Memory): boolean =>
    memory.origin !== "repository" && (memory.project === project || memory.project === null) && actor.sees(memory);
  const isOriginal = (memory: Memory): boolean => isTheirs(memory) && (isStatement(memory) || memory.uid === note.id);
  if (lookup.byText(note.text, isOriginal)) return true;
  const original = lookup.byUid(note.id ?? "");
  if (!original || !isTheirs(original)) return false;
  return (await ports.store.revisions(name, [original.id])).some(({ digest }) => digest === sha256(note.text));
}

/** The files in the caller's checkout that hold a text which was purged here. */
export async function filesHoldingPurged({ caller, space }: Context): Promise<string[]> {
  const root = caller.channel === "http" ? undefined : caller.project?.root;
  const { notes = [] } = root === undefined ? {} : await readNotesFolder(root);
  const loaded = await space.read();
  return notes.filter((note) => wasPurged(loaded, note)).map(({ path }) => `${path}, and its history in git`);
}

function wasPurged({ catalog }: LoadedSpace, { fingerprint, text }: NoteFile): boolean {
  return purgedDigests(catalog).has(fingerprint) || purgedDigests(catalog).has(textDigest(text));
}

async function memoryOf({ actor, now }: Context, note: NoteFile): Promise<NewMemory> {
  await giveWay();
  const content = scrubSecrets(note.text).text.trim();
  return {
    ...INITIAL,
    uid: crypto.randomUUID(),
    content,
    kind: note.kind,
    category: guessCategory(content),
    importance: note.importance ?? INITIAL.importance,
    user_id: actor.user,
    agent_id: KEYLESS_AGENT,
    context_paths: note.paths,
    origin: "repository",
    // Each version of a file needs a ref of its own.
    ref: `${note.path.slice(0, 400)}@${note.fingerprint.slice(0, 8)}`,
    fingerprint: note.fingerprint,
    created_at: note.date ? Math.min(now, Date.parse(`${note.date}T12:00Z`)) : now,
    updated_at: now,
    last_accessed_at: now,
  };
}
