import { type Cause, LINKS, type Stage, type Trace } from "../core/why/chain.ts";
import type { Way } from "./plan.ts";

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
const NOT_ASKED: Miss = {
  stage: "context",
  detail: "It is stored, but the model never searched its memory.",
  remedy: "Let hooks inject it, with --via both, or try a model that calls tools.",
};
const NOT_DELIVERED: Miss = {
  stage: "context",
  detail: "The same recall finds it now, but it was not in what the model was given.",
  remedy: "Check that the agent runs the hooks, and passes on all that they and the tools return.",
};
const UNOBSERVED: Miss = { stage: "untraced", detail: "What the model got cannot be checked." };

export const INVENTED: Miss = { stage: "model", detail: "Nothing stored answers it, and the model did not say so." };

/** No search in any words would have got past these. */
const UNREACHABLE: readonly (Cause | undefined)[] = ["scope", "forgotten", "superseded", "date"];

export interface Findings {
  readonly via: Way;
  /** Whether the evidence was in what the model was given. Undefined when that is not known. */
  readonly wasSeen: boolean | undefined;
  /** The question itself, recalled as the plan says. Undefined for a memory that cannot be looked into. */
  readonly planned?: Trace;
  /** The model's own searches, run again. */
  readonly searched?: readonly Trace[];
}

function firstBroken({ stages }: Trace): Stage | undefined {
  return stages.find(({ ok }) => ok === false);
}

function blaming({ stage, detail, remedy }: Stage): Miss {
  return { stage, detail, remedy };
}

/** The first broken link behind a wrong answer. A link is blamed only if it lay on the way to this model. */
export function missOf({ via, wasSeen, planned, searched = [] }: Findings): Miss {
  if (!planned) {
    if (wasSeen) return MODEL;
    return wasSeen === false ? { stage: "untraced", detail: "It never reached the model." } : UNOBSERVED;
  }
  const ran = [...(via === "tools" ? [] : [planned]), ...searched];
  const reach = (trace: Trace): number => trace.stages.filter(({ ok }) => ok).length;
  const broken = firstBroken(ran.toSorted((a, b) => reach(b) - reach(a))[0] ?? planned);

  if (wasSeen) return broken?.stage === "trust" ? blaming(broken) : MODEL;
  if (broken && (broken.stage === "store" || UNREACHABLE.includes(broken.cause))) return blaming(broken);
  if (wasSeen === undefined) return UNOBSERVED;
  if (ran.length === 0) return NOT_ASKED;
  return broken && broken.stage !== "trust" ? blaming(broken) : NOT_DELIVERED;
}
