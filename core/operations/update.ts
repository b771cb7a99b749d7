import * as z from "zod";
import { changeableMemory } from "../access/guards.ts";
import { Updates } from "../changes/updates.ts";
import { dayOf } from "../dates.ts";
import { MemoryError } from "../errors.ts";
import { reinforce } from "../forgetting/reinforcement.ts";
import { CATEGORIES, isCurrent, type Memory } from "../model/memory.ts";
import { content, id, unit } from "../model/schemas.ts";
import { operation } from "../operation.ts";
import { passagesOf } from "../search/passages.ts";
import { prepareText } from "../write/prepare.ts";
import { relink } from "../write/relink.ts";
import { originOf, type Written } from "./remember.ts";

/** Changes a memory in place. Its id stays, its old text goes to history, and an approval of that text lapses. */
export const update = operation({
  action: "update",
  input: z.object({
    id,
    content,
    importance: unit.optional(),
    category: z.enum(CATEGORIES).optional(),
    /** The text that the editor saw. The update is refused if the memory no longer has it. */
    expected_content: z.string().optional(),
  }),
  async run(context, asked): Promise<Written> {
    const { actor, caller, ports, space, now, timeZone } = context;
    const seen = changeableMemory(actor, await space.read(), asked.id);
    const { text, found } = prepareText(asked.content, seen.kind);
    const vectors = await ports.embedder.embed(passagesOf({ ...seen, content: text }));

    return space.write((draft): Written => {
      const old = changeableMemory(actor, draft.loaded, asked.id);
      refuseLoss(old, text);
      if (asked.expected_content !== undefined && asked.expected_content !== old.content) {
        throw new MemoryError(
          "conflict",
          `Cannot update memory ${old.id}: its text has changed since you read it. Read it again, and edit that.`,
        );
      }
      const weights = { importance: asked.importance ?? old.importance, category: asked.category ?? old.category };
      const isNewText = text !== old.content;
      const rewritten = isNewText && { content: text, origin: originOf(context), approved: false, outdated_by: null };
      const memory = draft.edit(
        reinforce(draft, old, now),
        { ...weights, ...rewritten },
        now,
        isNewText ? vectors : undefined,
      );
      const marking = { isLatest: true, mayApprove: actor.mayApprove, sees: actor.sees };
      const conflicts = isNewText ? relink(draft, memory, vectors, marking) : [];
      const updates = new Updates(context, draft.loaded.index);
      draft.usedOn(dayOf(now, timeZone), memory.project);
      return {
        ...updates.view(memory),
        action: "update",
        conflicts: conflicts.map((other) => updates.view(other)),
        replaced: [],
        scrubbed: found,
      };
    }, caller.request_id);
  },
});

/** Refuses an update that nobody would see, or that saves a clipped preview over the whole text. */
function refuseLoss(old: Memory, text: string): void {
  if (!isCurrent(old)) {
    const wayOut =
      old.superseded_by === null ? "Restore it first" : `Update memory ${old.superseded_by}, or restore this one`;
    throw new MemoryError("refused", `Cannot update memory ${old.id}: it is ${old.state}. ${wayOut}.`);
  }
  if (CLIPPED.test(text) && !CLIPPED.test(old.content)) {
    throw new MemoryError(
      "refused",
      `Cannot update memory ${old.id}: the new text is a clipped preview. Get the whole text and edit that.`,
    );
  }
}

const CLIPPED = /\[clipped[^\]]{0,100}\]/;
