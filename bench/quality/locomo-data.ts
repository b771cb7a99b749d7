import {
  LOCOMO_TYPES,
  type LocomoSample,
  locomoEvidence,
  locomoRecords,
  locomoSessions,
} from "../../eval/sets/locomo.ts";
import { type Dataset, readData } from "./dataset.ts";

/** The weights were fitted on this many conversations, the first ones. */
const TUNED_CONVERSATIONS = 5;

/** Each message is an episode, with its session as the thread. */
export function locomoMessages(folder: string): Dataset[] {
  return readData<LocomoSample[]>(folder, "locomo10.json").map((sample, at) => {
    const records = locomoRecords(sample);
    const questions = sample.qa
      .filter(({ category }) => category in LOCOMO_TYPES)
      .map(({ question, evidence, category }) => ({
        query: question,
        type: LOCOMO_TYPES[category],
        tuned: at < TUNED_CONVERSATIONS,
        evidence: locomoEvidence(evidence, records).flatMap(({ ref }) => ref ?? []),
      }));
    return { records, questions: questions.filter(({ evidence }) => evidence.length > 0) };
  });
}

/** As YourMemory's script stores them: each session's summary, with no date, speaker or thread. */
export function locomoSummaries(folder: string): Dataset[] {
  return readData<LocomoSample[]>(folder, "locomo10.json").map((sample, at) => ({
    records: locomoSessions(sample)
      .map((session) => ({
        content: sample.session_summary[`${session}_summary`]?.trim(),
        ref: session,
        importance: 0.7,
      }))
      .filter(({ content }) => content),
    questions: sample.qa.flatMap(({ question, answer, category }) =>
      category in LOCOMO_TYPES && typeof answer === "string" && answer.trim()
        ? [{ query: question, type: LOCOMO_TYPES[category], tuned: at < TUNED_CONVERSATIONS, evidence: [], answer }]
        : [],
    ),
  }));
}
