import * as z from "zod";
import { changeableMemory, requireWrite } from "../access/guards.ts";
import { standBy } from "../changes/mark.ts";
import { supersede } from "../changes/supersede.ts";
import { Updates } from "../changes/updates.ts";
import { dayOf, readDate } from "../dates.ts";
import { readExpiry } from "../forgetting/expiry.ts";
import { reinforce } from "../forgetting/reinforcement.ts";
import { guessCategory } from "../language/category.ts";
import { CATEGORIES, hasExpired, INITIAL, KINDS, type Memory, type Origin, VISIBILITIES } from "../model/memory.ts";
import { content, id, label, paths, unit } from "../model/schemas.ts";
import { type MemoryView, viewOf } from "../model/view.ts";
import { type Context, operation } from "../operation.ts";
import { ensureProject, projectChoice } from "../projects/catalog.ts";
import { passagesOf } from "../search/passages.ts";
import type { Draft } from "../space/draft.ts";
import { compare } from "../write/compare.ts";
import { readEmbedded } from "../write/embed.ts";
import { relativePath } from "../write/paths.ts";
import { prepareText } from "../write/prepare.ts";
import { relink } from "../write/relink.ts";

const input = z.object({
  content,
  importance: unit.optional(),
  category: z.enum(CATEGORIES).optional(),
  kind: z.enum(KINDS).default("note"),
  project: projectChoice.optional(),
  global: z.boolean().default(false),
  context_paths: paths.default([]),
  visibility: z.enum(VISIBILITIES).default("shared"),
  pinned: z.boolean().default(false),
  /** When it was said, if not now. */
  at: z.string().optional(),
  /** After this it is faded. */
  expires_at: z.string().optional(),
  supersedes: id.optional(),
  thread: label.optional(),
  speaker: label.optional(),
});
type Input = z.output<typeof input>;

/** The reply to a write: the memory as it now stands, and what happened. */
export interface Written extends MemoryView {
  action: "new" | "reinforce" | "replace" | "update";
  /** Memories that it probably changes, or that change it. Both sides stay, and the older is marked. */
  conflicts: MemoryView[];
  /** Memories that it superseded. */
  replaced: MemoryView[];
  /** The kinds of secret that were taken out of the text. */
  scrubbed: string[];
}

export const remember = operation({
  action: "remember",
  input,
  async run(context, asked): Promise<Written> {
    const { actor, caller, ports, space, now, timeZone } = context;
    requireWrite(actor, asked.visibility);
    const { text, found } = prepareText(asked.content, asked.kind);
    const said_at = asked.at === undefined ? undefined : readDate(asked.at, timeZone, "start");
    const created_at = said_at ?? now;
    const fields = fieldsOf(context, { ...asked, content: text }, created_at);
    const embedding = ports.embedder.embed(
      passagesOf({ content: text, kind: asked.kind, speaker: asked.speaker ?? null }),
    );
    const [vectors] = await Promise.all([embedding, readEmbedded(ports, space)]);

    return space.write((draft): Written => {
      const named = asked.supersedes === undefined ? [] : [changeableMemory(actor, draft.loaded, asked.supersedes)];
      const choice = asked.global ? undefined : (asked.project ?? caller.project);
      const incoming = { ...fields, project: choice === undefined ? null : ensureProject(draft, choice) };
      draft.usedOn(dayOf(now, timeZone), incoming.project);

      const { same, successor, ...known } = compare(draft.loaded, actor, { ...incoming, said_at }, vectors);
      const ended = successor && {
        state: "superseded" as const,
        superseded_by: successor.id,
        valid_to: successor.created_at,
      };
      let memory = same
        ? restate(context, draft, same, asked, incoming)
        : draft.add({ ...incoming, ...ended }, vectors);
      const outdated = [...named, ...known.outdated.filter(({ id }) => id !== asked.supersedes)];
      const replaced: Memory[] = [];
      for (const old of outdated.filter(({ id }) => id !== memory.id)) {
        const after = supersede(draft, old, memory, { at: created_at, now });
        replaced.push(after.old);
        memory = after.successor;
      }
      const marking = { isLatest: said_at === undefined, mayApprove: actor.mayApprove, sees: actor.sees };
      const conflicts = same ? standBy(draft, memory, now, marking) : relink(draft, memory, vectors, marking);

      const updates = new Updates(context, draft.loaded.index);
      return {
        ...updates.view(draft.loaded.index.get(memory.id) ?? memory),
        action: replaced.length > 0 ? "replace" : same ? "reinforce" : "new",
        conflicts: conflicts.map((other) => updates.view(other)),
        replaced: replaced.map((old) => viewOf(old, now)),
        scrubbed: found,
      };
    }, caller.request_id);
  },
});

export function originOf({ actor, caller }: Context): Origin {
  return !actor.isAgent && (caller.attended || !actor.keeper) ? "person" : "agent";
}

function fieldsOf(context: Context, asked: Input, created_at: number): Omit<Memory, "id" | "space" | "project"> {
  const { actor, caller, now, timeZone } = context;
  const root = typeof asked.project === "object" ? asked.project.root : caller.project?.root;
  return {
    ...INITIAL,
    uid: crypto.randomUUID(),
    content: asked.content,
    kind: asked.kind,
    category: asked.category ?? guessCategory(asked.content),
    importance: asked.importance ?? 0.5,
    user_id: actor.user,
    agent_id: actor.agent,
    visibility: asked.visibility,
    context_paths: asked.context_paths.map((path) => relativePath(path, root)),
    origin: originOf(context),
    approved: asked.kind === "rule" && actor.mayApprove,
    thread: asked.thread ?? null,
    speaker: asked.speaker ?? null,
    created_at,
    updated_at: now,
    last_accessed_at: now,
    pinned: asked.pinned,
    expires_at: asked.expires_at === undefined ? null : readExpiry(asked.expires_at, created_at, timeZone),
  };
}

/** Reinforces a memory that was said again, and takes whatever the repeat adds: weight, a pin, paths, an approval. */
function restate(
  { actor, now }: Context,
  draft: Draft,
  same: Memory,
  asked: Input,
  incoming: Omit<Memory, "id" | "space">,
): Memory {
  const memory = reinforce(draft, same, now);
  const added: Partial<Memory> = {
    importance: Math.max(memory.importance, asked.importance ?? 0),
    category: asked.category ?? memory.category,
    pinned: memory.pinned || asked.pinned,
    expires_at: incoming.expires_at ?? (hasExpired(memory, now) ? null : memory.expires_at),
    state: "active",
    context_paths: [...new Set([...memory.context_paths, ...incoming.context_paths])],
    approved: memory.approved || (incoming.approved && incoming.content === memory.content),
  };
  const adds = JSON.stringify({ ...memory, ...added }) !== JSON.stringify(memory);
  return adds && actor.mayChange(memory) ? draft.edit(memory, added, now) : memory;
}
