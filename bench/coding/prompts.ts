import { readBlocks, textsOf } from "./blocks.ts";
import { readMatters } from "./matters.ts";
import { type Split, splitAt } from "./record.ts";
import { listsOf } from "./templates.ts";

export interface CodingPrompt {
  readonly prompt: string;
  /** Refs in `codingNotes()`, any of which counts. Empty when nothing should be injected. */
  readonly needs: string[];
  readonly split: Split;
}

/** What people type to a coding agent. About half needs a memory, and half is off-topic for the store. */
export function codingPrompts(): CodingPrompt[] {
  const needy = readMatters().flatMap(({ block, answer, split }) =>
    answer ? textsOf(block, "prompt").map((prompt) => ({ prompt, needs: [answer.ref], split })) : [],
  );
  const offTopic = Object.values(listsOf(...readBlocks("off-topic-prompts")))
    .flat()
    .map((prompt, position) => ({ prompt, needs: [], split: splitAt(position) }));
  return [...needy, ...offTopic];
}
