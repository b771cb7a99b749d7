/**
 * Whether an earlier message answers a prompt. In a long history some message is close to every prompt, since all are on
 * one project, and its cosine is as high as a real answer's. What tells them apart is whether the prompt asks for one.
 */
import { subjectTerms } from "../capture/routine.ts";
import { seeksKnowledge } from "../language/question.ts";
import type { Memory } from "../model/memory.ts";
import type { Hit } from "../recall/hit.ts";
import { splitPassages } from "../search/passages.ts";
import type { SearchIndex } from "../search/search-index.ts";

/** Among few messages a match is no accident. From there to many, more and more is asked of it. */
const MESSAGES = { few: 20, many: 400 };
/** How much of a request's subject a passage must hold among many messages. */
const HELD = { share: 0.75, terms: 3 };
const MOST_TURNS = { question: 2, request: 1 };

/** Those of the messages that are worth telling, best first. */
export function answersTo(
  prompt: string,
  messages: readonly Hit[],
  index: SearchIndex,
  isVisible: (memory: Memory) => boolean,
): Hit[] {
  const matches = messages.filter(({ match }) => match);
  if (matches.length === 0 || seeksKnowledge(prompt)) return matches.slice(0, MOST_TURNS.question);
  const crowding = crowdingOf(index, isVisible);
  if (crowding === 0) return matches.slice(0, MOST_TURNS.question);
  const subject = new Set(subjectTerms(prompt));
  const needed = Math.round(crowding * Math.max(HELD.terms, HELD.share * subject.size));
  const held = ({ memory, passage }: Hit): number =>
    subject.intersection(new Set(subjectTerms(splitPassages(memory.content)[passage] ?? ""))).size;
  return matches
    .slice(0, MOST_TURNS.question)
    .filter((hit) => held(hit) >= needed)
    .slice(0, MOST_TURNS.request);
}

/** 0 among few messages, and 1 among many. */
function crowdingOf(index: SearchIndex, isVisible: (memory: Memory) => boolean): number {
  let count = 0;
  for (const memory of index.all())
    if (memory.kind === "episode" && isVisible(memory) && ++count === MESSAGES.many) break;
  return Math.max(0, Math.log(count / MESSAGES.few) / Math.log(MESSAGES.many / MESSAGES.few));
}
