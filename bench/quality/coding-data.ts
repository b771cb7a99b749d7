import {
  type CodingQuestion,
  codingEpisodes,
  codingNotes,
  codingPrompts,
  codingQuestions,
  rulesAmongRecaps,
} from "../coding/coding-set.ts";
import { oldestFirst } from "../coding/record.ts";
import type { Dataset, Question } from "./dataset.ts";

/** The notes with their questions, and with prompts, whose types start with "prompt". */
export function notes(): Dataset {
  const prompts = codingPrompts().map(({ prompt, needs, split }) => ({
    query: prompt,
    type: needs.length > 0 ? "prompt" : "prompt, off-topic",
    tuned: split === "tune",
    evidence: needs,
  }));
  return { records: codingNotes(), questions: [...codingQuestions().map(questionOf), ...prompts] };
}

export function notesUnderEpisodes(count: number): Dataset {
  return { ...notes(), records: oldestFirst([...codingNotes(), ...codingEpisodes(count)]) };
}

export function rulesUnderRecaps(): Dataset {
  const { rules, recaps, questions } = rulesAmongRecaps();
  return { records: oldestFirst([...rules, ...recaps]), questions: questions.map(questionOf) };
}

export function isPrompt({ type }: Question): boolean {
  return type.startsWith("prompt");
}

function questionOf({ question, type, distance, answers, split }: CodingQuestion): Question {
  return { query: question, type: distance ?? type, tuned: split === "tune", evidence: answers };
}
