import * as z from "zod";
import { quotedIn } from "../core/injection/frame.ts";
import { DEFAULT_RESULTS, LIMITS, TOOL_BUDGET } from "../core/model/limits.ts";
import { mentions, mentionsWord } from "../core/why/mention.ts";
import type { Reply } from "./agents/agent.ts";
import type { Search, TestStore } from "./memory/subject.ts";
import { INVENTED, type Miss, missOf } from "./miss.ts";
import type { Way } from "./plan.ts";
import { expectsWords, type Question } from "./suite.ts";

const RECALL_TOOL = "mcp__memory__recall_memory";

const recallArguments = z.object({
  query: z
    .string()
    .trim()
    .min(1)
    .max(LIMITS.queryBytes / 4),
  top_k: z.int().min(1).max(LIMITS.results).nullish(),
  budget: z.int().min(1).nullish(),
});

/** Whether the evidence was among the results of the question's own recall and, for a wrong answer, where it was lost. */
export async function diagnose(
  store: TestStore,
  via: Way,
  question: Question,
  reply: Reply,
  isRight: boolean,
): Promise<{ hit?: boolean; miss?: Miss }> {
  if (question.expected.unknown) return { miss: isRight ? undefined : INVENTED };
  const planned = await store.trace?.(question);
  const hit = planned?.stages.some(({ stage, ok }) => stage === "rank" && ok === true);
  if (isRight) return { hit };

  const searched = await Promise.all(searchesOf(reply).map((search) => store.trace?.(question, search)));
  const holds = expectsWords(question) ? mentionsWord : mentions;
  const texts = textsIn(reply.saw);
  const evidence = store.evidence(question);
  const isSeen = evidence.some((wanted) => texts.some((text) => holds(text, wanted)));
  const wasSeen = isSeen || (reply.isPartlyObserved || evidence.length === 0 ? undefined : false);
  return { hit, miss: missOf({ via, wasSeen, planned, searched: searched.filter((each) => each !== undefined) }) };
}

/** The recalls that the model made itself, in its own words. */
function searchesOf({ calls = [] }: Reply): Search[] {
  return calls.flatMap(({ name, input }) => {
    const asked = name === RECALL_TOOL ? recallArguments.safeParse(input).data : undefined;
    return asked
      ? [{ query: asked.query, k: asked.top_k ?? DEFAULT_RESULTS, budget: asked.budget ?? TOOL_BUDGET }]
      : [];
  });
}

/** What the memories themselves said. An id, a date or a label that happens to match the answer is no evidence. */
function textsIn(saw: readonly string[]): string[] {
  return saw.flatMap((given) => {
    const [contents, others]: string[][] = [[], []];
    try {
      JSON.parse(given, (key, value) => {
        if (typeof value !== "object") (key === "content" ? contents : others).push(String(value));
        return value;
      });
    } catch {
      const quoted = quotedIn(given);
      return quoted.length > 0 ? quoted : [given];
    }
    // Only ours is known to keep all text under that name.
    return /^{"(memoriesFound|notice)":/.test(given) ? contents : [...contents, ...others];
  });
}
