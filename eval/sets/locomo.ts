import type { MemoryRecord } from "../../core/model/records.ts";
import type { Section } from "../suite.ts";

/** The fifth category has no reference answers. */
export const LOCOMO_TYPES: Record<number, string> = {
  1: "multi-hop",
  2: "temporal",
  3: "open-domain",
  4: "single-hop",
};

interface Turn {
  speaker: string;
  dia_id: string;
  text: string;
  blip_caption?: string;
}

/** One conversation of LoCoMo (Maharana et al., 2024). */
export interface LocomoSample {
  conversation: Record<string, Turn[] | string>;
  session_summary: Record<string, string>;
  qa: { question: string; answer?: unknown; evidence: string[]; category: number }[];
}

export function locomoSessions({ conversation }: LocomoSample): string[] {
  return Object.keys(conversation)
    .filter((key) => /^session_\d+$/.test(key))
    .sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
}

/** Each message is an episode, with its session as the thread and a photo's caption appended. */
export function locomoRecords(sample: LocomoSample): MemoryRecord[] {
  return locomoSessions(sample).flatMap((session) => {
    const [clock, day] = String(sample.conversation[`${session}_date_time`]).split(" on ");
    const created_at = new Date(`${day.replace(",", "")} ${clock} UTC`).toISOString();
    return (sample.conversation[session] as Turn[]).map(({ speaker, dia_id, text, blip_caption }) => ({
      content: blip_caption ? `${text} ${blip_caption}` : text,
      kind: "episode" as const,
      thread: session,
      speaker,
      ref: dia_id,
      created_at,
    }));
  });
}

/** The messages that a question's evidence names. Some entries name several, and some none that exists. */
export function locomoEvidence(evidence: readonly string[], records: readonly MemoryRecord[]): MemoryRecord[] {
  const refs = new Set<unknown>(evidence.join(" ").match(/D\d+:\d+/g));
  return records.filter(({ ref }) => refs.has(ref));
}

export function locomoSection(sample: LocomoSample, position: number): Section {
  const contents = locomoRecords(sample);
  const questions = sample.qa.flatMap(({ question, answer, evidence, category }, at) => {
    const texts = locomoEvidence(evidence, contents).map(({ content }) => content);
    if (!(category in LOCOMO_TYPES) || texts.length === 0) return [];
    const id = `locomo/${position + 1}/${at + 1}`;
    const expected = { reference: String(answer) };
    return [{ id, text: question, expected, evidence: texts, group: LOCOMO_TYPES[category], repeats: 1 }];
  });
  return { contents, questions };
}
