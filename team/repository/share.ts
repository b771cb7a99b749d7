import { chmodSync, lstatSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { requireKeeper } from "../../core/access/actor.ts";
import { visibleMemory } from "../../core/access/guards.ts";
import { dayOf } from "../../core/dates.ts";
import { MemoryError, messageOf } from "../../core/errors.ts";
import { sha256 } from "../../core/hashes.ts";
import type { CheckResult } from "../../core/model/check-result.ts";
import { INITIAL, isCurrent, type Memory } from "../../core/model/memory.ts";
import { id } from "../../core/model/schemas.ts";
import { type Context, operation } from "../../core/operation.ts";
import { findProject } from "../../core/projects/identity.ts";
import { scrubSecrets } from "../../core/scrub/secrets.ts";
import { replaceFile } from "../../platform/disk.ts";
import { sendablePaths } from "../sendable.ts";
import { NOTE_LIMITS, NOTES_FOLDER, type NoteFile, readNotesFolder } from "./notes-folder.ts";

const NAME_WORDS = 6;

interface Outgoing {
  from: number;
  /** From the checkout's root. */
  path: string;
  /** The kinds of secret that were taken out of the text. */
  scrubbed: string[];
  markdown: string;
}

/** Writes a file for each memory that is named, and for no other. Nothing is written unless all may be. */
export const shareInRepository = operation({
  action: "share",
  input: z.object({ ids: z.array(id).min(1).max(NOTE_LIMITS.files) }),
  async run(context, { ids }): Promise<{ root: string; shared: Omit<Outgoing, "markdown">[] }> {
    requireKeeper(context.actor, "write to the repository");
    const root = context.caller.project?.root;
    if (root === undefined) {
      throw new MemoryError("refused", "Cannot share: this folder is no project. Run it in the repository.");
    }
    const folder = join(root, NOTES_FOLDER);
    if (lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() === false) {
      throw new MemoryError("refused", `Cannot share: ${folder} is a link or a file. Remove it, or make it a folder.`);
    }
    const { notes } = await readNotesFolder(root);
    const outgoing = await Promise.all([...new Set(ids)].map((each) => prepare(context, each, root, notes)));
    if (new Set([...notes, ...outgoing].map(({ path }) => path)).size > NOTE_LIMITS.files) {
      throw new MemoryError("too_large", `Cannot share: ${folder} may hold ${NOTE_LIMITS.files} files. Delete some.`);
    }
    try {
      // The daemon's files are its owner's alone, but these are like any other in the checkout.
      if (mkdirSync(folder, { recursive: true })) chmodSync(folder, 0o755);
      for (const { path, markdown } of outgoing) replaceFile(join(root, path), markdown, { mode: 0o644, flush: false });
    } catch (error) {
      throw new MemoryError(
        "storage",
        `Cannot write in ${folder}: ${messageOf(error)}. Check its rights and its disk.`,
      );
    }
    return { root, shared: outgoing.map(({ markdown: _, ...written }) => written) };
  },
});

/** For `memory doctor`. Nothing where the checkout has no notes. */
export async function checkRepository({ caller }: Context): Promise<CheckResult[]> {
  if (caller.project?.root === undefined) return [];
  const { notes, problems } = await readNotesFolder(caller.project.root);
  return [
    ...(notes.length > 0
      ? [{ check: "repository", ok: true, detail: `notes in ${NOTES_FOLDER}: ${notes.length}` }]
      : []),
    ...problems.map((problem) => ({ check: "repository", ok: false, detail: `Not read: ${problem}` })),
  ];
}

async function prepare(context: Context, given: number, root: string, notes: readonly NoteFile[]): Promise<Outgoing> {
  const { actor, caller, ports, space, timeZone } = context;
  const refusal = (cause: string): MemoryError => new MemoryError("refused", `Cannot share memory ${given}: ${cause}.`);
  const loaded = await space.read();
  const memory = visibleMemory(actor, loaded, given);
  const here = caller.project && findProject(loaded.catalog, caller.project)?.name;
  if (!isCurrent(memory)) throw refusal(`it is ${memory.state}. Restore it first`);
  if (memory.origin === "repository") throw refusal("it comes from the repository. Edit its file there");
  if (memory.project !== null && memory.project !== here) {
    throw refusal(`it belongs to ${memory.project}. Run this in that project's repository`);
  }

  // Today's rules may know a secret that those of its day did not.
  const { text, found } = scrubSecrets(memory.content);
  const earlier = notes.find((note) => note.id === memory.uid || memory.fingerprint === note.fingerprint);
  const path = earlier?.path ?? `${NOTES_FOLDER}/${nameOf(text, memory)}`;
  const revisions = await ports.store.revisions(space.name, [memory.id]);
  const isOurs = (said: string): boolean =>
    said === text.trim() || revisions.some(({ digest }) => digest === sha256(said));
  if (earlier ? !isOurs(earlier.text) : lstatSync(join(root, path), { throwIfNoEntry: false })) {
    throw refusal(`${path} was edited since. Edit it further, or delete it and share again`);
  }
  const markdown = (await import("./note-file.ts")).writeNote({
    id: earlier?.id ?? memory.uid,
    kind: memory.kind === "rule" ? "rule" : "note",
    date: dayOf(memory.created_at, timeZone),
    importance: memory.importance === INITIAL.importance ? undefined : memory.importance,
    paths: sendablePaths(context, memory.context_paths),
    text: text.trim(),
  });
  if (Buffer.byteLength(markdown) > NOTE_LIMITS.bytes) {
    throw refusal(`it is over the limit of ${NOTE_LIMITS.bytes / 1000} kB for a file. Share a shorter one`);
  }
  return { from: given, path, scrubbed: found, markdown };
}

/** Its first words, and enough of its identity that two people's files never have one name. */
function nameOf(text: string, { uid }: Memory): string {
  const words =
    text
      .slice(0, 200)
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return `${[...words.slice(0, NAME_WORDS).join("-")].slice(0, 48).join("") || "note"}-${sha256(uid).slice(0, 6)}.md`;
}
