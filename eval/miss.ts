import { LINKS, type Trace } from "../core/why/chain.ts";
import { mentions } from "../core/why/mention.ts";

/** The links of `why`, then the model itself. `untraced` is for a memory that cannot be looked into. */
export const MISS_STAGES = [...LINKS, "model", "untraced"] as const;
export type MissStage = (typeof MISS_STAGES)[number];

export const STAGE_TITLES: Record<MissStage, string> = {
  store: "Not in the store",
  results: "Not in the results",
  rank: "Ranked too low",
  context: "Not in the context",
  trust: "An unapproved rule",
  model: "Seen, and still wrong",
  untraced: "Could not be traced",
};

export interface Miss {
  readonly stage: MissStage;
  readonly detail: string;
  readonly remedy?: string;
}

const MODEL: Miss = {
  stage: "model",
  detail: "The model saw it and still answered wrongly.",
  remedy: "Check that the memory says it plainly and that nothing beside it disagrees, or try a stronger model.",
};
const NOT_DELIVERED: Miss = {
  stage: "context",
  detail: "A recall finds it, but it never reached the model.",
  remedy: "Check that the agent calls the recall tool, or let hooks inject it.",
};

export const INVENTED: Miss = { stage: "model", detail: "Nothing stored answers it, and the model did not say so." };

/** A tool's result may hold the text inside JSON. */
function isIn(saw: string, text: string): boolean {
  return mentions(saw, text) || mentions(saw, JSON.stringify(text).slice(1, -1));
}

/** The first broken link behind a wrong answer. What the model was seen to get outranks what a trace infers. */
export function missOf(evidence: readonly string[], saw: string | undefined, traced: Trace | undefined): Miss {
  const wasSeen = saw === undefined ? undefined : evidence.some((text) => isIn(saw, text));
  const broken = traced?.stages.find(({ ok }) => ok === false);
  if (broken && (!wasSeen || broken.stage === "trust")) {
    return { stage: broken.stage, detail: broken.detail, remedy: broken.remedy };
  }
  if (traced) return wasSeen === false ? NOT_DELIVERED : MODEL;
  if (wasSeen) return MODEL;
  const isKnown = wasSeen === false && evidence.length > 0;
  return {
    stage: "untraced",
    detail: isKnown ? "It never reached the model." : "What the model got cannot be checked.",
  };
}
