import { readBlocks } from "./blocks.ts";
import type { CodingQuestion } from "./questions.ts";
import { Random } from "./random.ts";
import { type CodingRecord, oldestFirst, recordOf, splitAt } from "./record.ts";
import { distinct, fill, type Lists, listsOf } from "./templates.ts";

const RECAPS_PER_RULE = 8;
const QUESTIONS_PER_TOPIC = 8;
const RECAP_SHAPES = ["{mention}", "{mention} {aside}", "{mention} {ending}", "{mention} {aside} {ending}"];

export interface RulesAmongRecaps {
  readonly rules: CodingRecord[];
  readonly recaps: CodingRecord[];
  /** Each is answered by one rule, and by no recap. */
  readonly questions: CodingQuestion[];
}

/** A store of its own: 1,000 short rules, and 8,000 recaps that mention their subjects in passing. */
export function rulesAmongRecaps(): RulesAmongRecaps {
  const random = new Random("rules among recaps");
  const [shared = {}, ...topics] = readBlocks("conventions").map((block) => listsOf(block));
  const set: RulesAmongRecaps = { rules: [], recaps: [], questions: [] };
  for (const topic of topics) {
    const asked = distinct(QUESTIONS_PER_TOPIC, () => fill("{component}", shared, random));
    for (const component of shared.component ?? []) {
      const lists = { ...shared, ...topic, component: [component] };
      const rule = recordOf("rule", fill("{rule}", lists, random));
      set.rules.push(rule);
      set.recaps.push(...recapsOf(lists, random));
      if (!asked.includes(component)) continue;
      const question = fill("{question}", lists, random);
      set.questions.push({ question, type: "plain", answers: [rule.ref], split: splitAt(set.questions.length) });
    }
  }
  return { ...set, rules: oldestFirst(set.rules), recaps: oldestFirst(set.recaps) };
}

function recapsOf(lists: Lists, random: Random): CodingRecord[] {
  const texts = distinct(RECAPS_PER_RULE, () => fill(random.pick(RECAP_SHAPES), lists, random));
  return texts.map((text) => recordOf("recap", text));
}
