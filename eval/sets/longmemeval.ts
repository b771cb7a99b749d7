import type { MemoryRecord } from "../../core/model/records.ts";
import type { Question, Section } from "../suite.ts";

/** One question of LongMemEval (Wu et al., 2024), with the sessions to search. */
export interface LongMemEvalInstance {
  question_id: string;
  question_type: string;
  question: string;
  answer: string | number;
  question_date: string;
  haystack_dates: string[];
  haystack_session_ids: string[];
  haystack_sessions: { role: string; content: string; has_answer?: boolean }[][];
  answer_session_ids: string[];
}

/** From "2023/05/28 (Sun) 19:47". */
function timeOf(stamp: string): string {
  return `${stamp.slice(0, 10).replaceAll("/", "-")}T${stamp.slice(-5)}:00.000Z`;
}

/** The end of the question's day: some sessions are stamped later in the same day than the question. */
export function longMemEvalAsOf({ question_date }: LongMemEvalInstance): string {
  return `${timeOf(question_date).slice(0, 10)}T23:59:59.999Z`;
}

/** The set's own session ids tell which hold the answer, so they are not stored. */
export function longMemEvalThread({ haystack_session_ids }: LongMemEvalInstance, id: string): string {
  return `t${haystack_session_ids.indexOf(id)}`;
}

/** Both sides of every session, as episodes. */
export function longMemEvalRecords(instance: LongMemEvalInstance): MemoryRecord[] {
  return instance.haystack_sessions.flatMap((turns, session) =>
    turns
      .map(({ role, content }, turn) => ({
        content,
        kind: "episode" as const,
        thread: longMemEvalThread(instance, instance.haystack_session_ids[session]),
        speaker: role,
        ref: `${session}:${turn}`,
        created_at: timeOf(instance.haystack_dates[session]),
      }))
      .filter(({ content }) => content.trim()),
  );
}

export function longMemEvalSection(instance: LongMemEvalInstance): Section {
  const { question_id, question_type, question, answer, haystack_sessions } = instance;
  const isUnanswerable = question_id.endsWith("_abs");
  const asked: Question = {
    id: `longmemeval/${question_id}`,
    text: question,
    expected: isUnanswerable ? { unknown: true } : { reference: String(answer) },
    evidence: haystack_sessions.flat().flatMap(({ has_answer, content }) => (has_answer ? [content] : [])),
    asOf: longMemEvalAsOf(instance),
    group: isUnanswerable ? "unanswerable" : question_type,
    repeats: 1,
  };
  return { contents: longMemEvalRecords(instance), questions: [asked] };
}
