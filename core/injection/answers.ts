/**
 * Whether an earlier message answers a prompt. In a long history some message is close to every prompt, since all are on
 * one project, and its cosine is as high as a real answer's. What tells them apart is whether the prompt asks for
 * something known, and how much of its subject the message holds.
 */
import { subjectTerms } from "../capture/routine.ts";
import { seeksKnowledge } from "../language/question.ts";
import type { Memory } from "../model/memory.ts";
import { likeness } from "../profile.ts";
import type { Hit } from "../recall/hit.ts";
import { splitPassages } from "../search/passages.ts";
import type { SearchIndex } from "../search/search-index.ts";

/** Among few messages a match is no accident. From there to many, more and more is asked of it. */
const MESSAGES = { few: 10, many: 100 };
/** Among many, how much of the prompt's subject a passage must hold: a share, and at least so many terms. */
const HELD = { question: { share: 0.5, terms: 2 }, request: { share: 0.75, terms: 3 } };
/** A passage this close to a question answers it in other words. */
const PARAPHRASE = 1.5;
const MOST_TURNS = 2;

/** Those of the messages that are worth telling, best first. */
export function answersTo(
  prompt: string,
  messages: readonly Hit[],
  index: SearchIndex,
  isVisible: (memory: Memory) => boolean,
): Hit[] {
  const matches = messages.filter(({ match }) => match).slice(0, MOST_TURNS);
  const crowding = matches.length > 0 ? crowdingOf(index, isVisible) : 0;
  if (crowding === 0) return matches;

  const isQuestion = seeksKnowledge(prompt);
  const { share, terms } = HELD[isQuestion ? "question" : "request"];
  const subject = new Set(subjectTerms(prompt));
  const least = isQuestion ? Math.min(terms, subject.size) : terms;
  const needed = Math.round(crowding * Math.max(least, share * subject.size));
  const answers = ({ memory, passage, similarity }: Hit): boolean =>
    (isQuestion && likeness(similarity, index.cosines) >= PARAPHRASE) ||
    subject.intersection(new Set(subjectTerms(splitPassages(memory.content)[passage] ?? ""))).size >= needed;
  return matches.filter(answers).slice(0, 1);
}

/** 0 among few messages, and 1 among many. */
function crowdingOf(index: SearchIndex, isVisible: (memory: Memory) => boolean): number {
  let count = 0;
  for (const memory of index.all())
    if (memory.kind === "episode" && isVisible(memory) && ++count === MESSAGES.many) break;
  return Math.max(0, Math.log(count / MESSAGES.few) / Math.log(MESSAGES.many / MESSAGES.few));
}
