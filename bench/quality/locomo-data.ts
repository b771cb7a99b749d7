import type { MemoryRecord } from "../../core/records.ts";
import { type Haystack, readData } from "./haystack.ts";

/** The weights were fitted on this many conversations, the first ones. */
const TUNED_CONVERSATIONS = 5;
const TYPES: Record<number, string> = { 1: "multi-hop", 2: "temporal", 3: "open-domain", 4: "single-hop" };

interface Turn {
  speaker: string;
  dia_id: string;
  text: string;
  blip_caption?: string;
}

interface Sample {
  conversation: Record<string, Turn[] | string>;
  session_summary: Record<string, string>;
  qa: { question: string; answer?: unknown; evidence: string[]; category: number }[];
}

/** Each message is an episode, with its session as the thread. */
export function locomoMessages(folder: string): Haystack[] {
  return readData<Sample[]>(folder, "locomo10.json").map((sample, at) => {
    const records = sessionsOf(sample).flatMap((session) => messagesOf(sample, session));
    const refs = new Set(records.map((record) => record.ref));
    const questions = sample.qa
      .filter(({ category }) => category in TYPES)
      .map(({ question, evidence, category }) => ({
        query: question,
        type: TYPES[category],
        tuned: at < TUNED_CONVERSATIONS,
        evidence: [...new Set(evidence.join(" ").match(/D\d+:\d+/g))].filter((ref) => refs.has(ref)),
      }));
    return { records, questions: questions.filter(({ evidence }) => evidence.length > 0) };
  });
}

/** As YourMemory's script stores them: each session's summary, with no date, speaker or thread. */
export function locomoSummaries(folder: string): Haystack[] {
  return readData<Sample[]>(folder, "locomo10.json").map((sample, at) => ({
    records: sessionsOf(sample)
      .map((session) => ({
        content: sample.session_summary[`${session}_summary`]?.trim(),
        ref: session,
        importance: 0.7,
      }))
      .filter(({ content }) => content),
    questions: sample.qa.flatMap(({ question, answer, category }) =>
      category in TYPES && typeof answer === "string" && answer.trim()
        ? [{ query: question, type: TYPES[category], tuned: at < TUNED_CONVERSATIONS, evidence: [], answer }]
        : [],
    ),
  }));
}

function sessionsOf({ conversation }: Sample): string[] {
  return Object.keys(conversation)
    .filter((key) => /^session_\d+$/.test(key))
    .sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
}

function messagesOf({ conversation }: Sample, session: string): MemoryRecord[] {
  const [clock, day] = String(conversation[`${session}_date_time`]).split(" on ");
  const created_at = new Date(`${day.replace(",", "")} ${clock} UTC`).toISOString();
  return (conversation[session] as Turn[]).map(({ speaker, dia_id, text, blip_caption }) => ({
    content: blip_caption ? `${text} ${blip_caption}` : text,
    kind: "episode",
    thread: session,
    speaker,
    ref: dia_id,
    created_at,
  }));
}
