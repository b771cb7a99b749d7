import { linesOf } from "./blocks.ts";
import { type Matter, readMatters } from "./matters.ts";
import type { Split } from "./record.ts";

const ANSWERED = ["identifier", "paraphrase", "two-hop", "russian", "plain"] as const;
const UNANSWERED = ["off-topic", "near-topic"] as const;

export interface CodingQuestion {
  readonly question: string;
  readonly type: (typeof ANSWERED)[number] | "no-answer";
  /** Refs, any of which counts. Empty for no-answer. */
  readonly answers: string[];
  readonly split: Split;
  /** For two-hop: the ref of the note that names what the answer is about. */
  readonly bridge?: string;
  /** For no-answer: whether the store knows the subject and lacks only this fact. */
  readonly distance?: (typeof UNANSWERED)[number];
}

/** Questions about `codingNotes()`. */
export function codingQuestions(): CodingQuestion[] {
  return readMatters().flatMap(questionsOf);
}

export function questionsOf({ block, split, answer, bridge }: Matter): CodingQuestion[] {
  if (!answer) {
    return linesOf(block, UNANSWERED).map(([distance, question]) => ({
      question,
      type: "no-answer",
      answers: [],
      split,
      distance,
    }));
  }
  return linesOf(block, ANSWERED).map(([type, question]) => ({
    question,
    type,
    answers: [answer.ref],
    split,
    ...(bridge && { bridge: bridge.ref }),
  }));
}
