import { PROMPT_RECALL } from "../../core/injection/prompt-recall.ts";
import type { Signal } from "../../core/recall/hit.ts";
import { isPrompt, notes, notesUnderEpisodes, rulesUnderRecaps } from "./coding-data.ts";
import type { Dataset, Options, Question } from "./dataset.ts";
import { locomoMessages, locomoSummaries } from "./locomo-data.ts";
import { longMemEvalOracle, longMemEvalS } from "./longmemeval-data.ts";
import { all, any, fraction, holdsAnswer, type Measure, nothingFor, threadFraction } from "./measures.ts";
import { moreSessionQuestions, realSet } from "./real-data.ts";

/** One way to ask and score. Its first measure is its headline. */
export interface Protocol {
  readonly name: string;
  readonly options: Options;
  readonly measures: Record<string, Measure>;
  readonly asks?: (question: Question) => boolean;
  /** Results past this many characters are cut off before scoring. */
  readonly characters?: number;
  /** The signals that can bear on this data, to be turned off one at a time. */
  readonly ablate?: readonly Signal[];
}

/** Protocols that share their stores. */
export interface Suite {
  /** The source of its texts. Suites with one source are left out of a fit together. */
  readonly source: string;
  readonly datasets: (folder: string) => Dataset[];
  readonly protocols: readonly Protocol[];
}

/** What YourMemory returns for a question, on average, with its five results. */
const YOURMEMORY_CHARACTERS = 6292;

const ON_NOTES: Signal[] = ["meaning", "words", "form", "kind", "graph"];
const ON_CHAT: Signal[] = ["meaning", "words", "neighbours", "thread", "speaker", "date", "form", "graph"];

export const LOCOMO_MESSAGES: Protocol = {
  name: "LoCoMo, messages",
  options: { k: 10 },
  measures: { "any@5": any(fraction(5)), "frac@5": fraction(5), "frac@10": fraction(10) },
  ablate: ON_CHAT,
};

export const CODING_QUESTIONS: Protocol = {
  name: "Coding notes",
  options: { k: 3 },
  asks: (question) => !isPrompt(question),
  measures: { "hit@3": any(fraction(3)), "off-topic, nothing": nothingFor("off-topic") },
  ablate: ON_NOTES,
};

export const CODING_PROMPTS: Protocol = {
  name: "Prompt hook",
  options: PROMPT_RECALL,
  asks: isPrompt,
  measures: {
    injected: any(fraction(Number.POSITIVE_INFINITY)),
    "off-topic, nothing": nothingFor("prompt, off-topic"),
  },
};

const sessionOf = (ref: string): string => `session_${Number.parseInt(ref.slice(1), 10)}`;

function realSuite(file: string, name: string, ablate: readonly Signal[]): Suite {
  const measures = { "any@5": any(fraction(5)), "any@1": any(fraction(1)) };
  return {
    source: file,
    datasets: (folder) => realSet(folder, file),
    protocols: [{ name, options: { k: 5 }, measures, ablate }],
  };
}

export const SUITES: Record<string, Suite> = {
  "sessions-entire": realSuite("sessions-entire", "Coding sessions", ON_CHAT),
  "sessions-more": {
    ...realSuite("sessions-entire", "Coding sessions, more questions", ON_CHAT),
    datasets: moreSessionQuestions,
  },
  conala: realSuite("conala", "Code snippets", ON_NOTES),
  bugs: realSuite("bugs", "Duplicate bugs", ON_NOTES),
  "tldr-ru-en": realSuite("tldr-ru-en", "Shell commands, asked in Russian", ON_NOTES),
  memorycode: realSuite("memorycode", "Coding rules that changed", ON_CHAT),
  locomo: {
    source: "locomo",
    datasets: locomoMessages,
    protocols: [
      LOCOMO_MESSAGES,
      { name: "LoCoMo, sessions", options: { k: 50 }, measures: { "frac@5": threadFraction(sessionOf) } },
    ],
  },
  summaries: {
    source: "locomo",
    datasets: locomoSummaries,
    protocols: [
      { name: "LoCoMo, summaries", options: { k: 5 }, measures: { "five results": holdsAnswer }, ablate: ["graph"] },
      {
        name: "LoCoMo, summaries by length",
        options: { k: 30, budget: 1650 },
        characters: YOURMEMORY_CHARACTERS,
        measures: { "6,292 characters": holdsAnswer },
      },
    ],
  },
  longmemeval: {
    source: "longmemeval",
    datasets: longMemEvalS,
    protocols: [
      {
        name: "LongMemEval-S",
        options: { k: 50 },
        measures: { "all@5": all(threadFraction()), "any@5": any(threadFraction()) },
        ablate: ON_CHAT,
      },
    ],
  },
  oracle: {
    source: "longmemeval",
    datasets: longMemEvalOracle,
    protocols: [
      {
        name: "LongMemEval oracle",
        options: { k: 5 },
        measures: { "any@5": any(fraction(5)) },
        ablate: ["speaker", "graph"],
      },
    ],
  },
  coding: { source: "coding", datasets: () => [notes()], protocols: [CODING_QUESTIONS] },
  episodes: {
    source: "coding",
    datasets: () => [notesUnderEpisodes(20_000)],
    protocols: [
      {
        ...CODING_QUESTIONS,
        name: "Coding notes under 20,000 episodes",
        measures: { "hit@3": any(fraction(3)) },
        ablate: ["kind"],
      },
    ],
  },
  recaps: {
    source: "coding",
    datasets: () => [rulesUnderRecaps()],
    protocols: [
      {
        name: "Rules under 8,000 recaps",
        options: { k: 3 },
        measures: { "hit@3": any(fraction(3)) },
        ablate: ["kind"],
      },
    ],
  },
};
