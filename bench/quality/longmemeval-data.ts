import type { MemoryRecord } from "../../core/records.ts";
import { type Haystack, type Question, readData } from "./haystack.ts";

interface Instance {
  question_type: string;
  question: string;
  question_date: string;
  haystack_dates: string[];
  haystack_session_ids: string[];
  haystack_sessions: { role: string; content: string; has_answer?: boolean }[][];
  answer_session_ids: string[];
}

/** The person's messages alone, in about fifty sessions a question. The evidence is threads. */
export function longMemEvalS(folder: string): Haystack[] {
  return readData<Instance[]>(folder, "longmemeval_s_half.json.gz").map((instance, at) => ({
    records: messagesOf(instance).filter(({ speaker }) => speaker === "user"),
    questions: [
      {
        ...questionOf(instance, at),
        evidence: [...new Set(instance.answer_session_ids.map((id) => threadOf(instance, id)))],
      },
    ],
  }));
}

/** Both sides of the sessions that hold the answer, and no others. The evidence is messages. */
export function longMemEvalOracle(folder: string): Haystack[] {
  return readData<Instance[]>(folder, "longmemeval_oracle.json.gz").flatMap((instance, at) => {
    const evidence = instance.haystack_sessions.flatMap((turns, session) =>
      turns.flatMap(({ has_answer }, turn) => (has_answer ? [`${session}:${turn}`] : [])),
    );
    if (evidence.length === 0) return [];
    return [{ records: messagesOf(instance), questions: [{ ...questionOf(instance, at), evidence }] }];
  });
}

/** A question is asked as of its date, to the end of that day: some sessions are stamped later in the same day. */
function questionOf({ question, question_type, question_date }: Instance, at: number): Omit<Question, "evidence"> {
  const asOf = `${timeOf(question_date).slice(0, 10)}T23:59:59.999Z`;
  return { query: question, type: question_type, tuned: at % 2 === 0, asOf };
}

function messagesOf(instance: Instance): MemoryRecord[] {
  return instance.haystack_sessions.flatMap((turns, session) =>
    turns
      .map(({ role, content }, turn) => ({
        content,
        kind: "episode" as const,
        thread: threadOf(instance, instance.haystack_session_ids[session]),
        speaker: role,
        ref: `${session}:${turn}`,
        created_at: timeOf(instance.haystack_dates[session]),
      }))
      .filter(({ content }) => content.trim()),
  );
}

/** The set's own session ids tell which hold the answer. */
function threadOf({ haystack_session_ids }: Instance, id: string): string {
  return `t${haystack_session_ids.indexOf(id)}`;
}

/** From "2023/05/28 (Sun) 19:47". */
function timeOf(stamp: string): string {
  return `${stamp.slice(0, 10).replaceAll("/", "-")}T${stamp.slice(-5)}:00.000Z`;
}
