import {
  type LongMemEvalInstance,
  longMemEvalAsOf,
  longMemEvalRecords,
  longMemEvalThread,
} from "../../eval/sets/longmemeval.ts";
import { type Dataset, type Question, readData } from "./dataset.ts";

/** The person's messages alone, in about fifty sessions a question. The evidence is threads. */
export function longMemEvalS(folder: string): Dataset[] {
  return readData<LongMemEvalInstance[]>(folder, "longmemeval_s_half.json.gz").map((instance, at) => ({
    records: longMemEvalRecords(instance).filter(({ speaker }) => speaker === "user"),
    questions: [
      {
        ...questionOf(instance, at),
        evidence: [...new Set(instance.answer_session_ids.map((id) => longMemEvalThread(instance, id)))],
      },
    ],
  }));
}

/** Both sides of the sessions that hold the answer, and no others. The evidence is messages. */
export function longMemEvalOracle(folder: string): Dataset[] {
  return readData<LongMemEvalInstance[]>(folder, "longmemeval_oracle.json.gz").flatMap((instance, at) => {
    const evidence = instance.haystack_sessions.flatMap((turns, session) =>
      turns.flatMap(({ has_answer }, turn) => (has_answer ? [`${session}:${turn}`] : [])),
    );
    if (evidence.length === 0) return [];
    return [{ records: longMemEvalRecords(instance), questions: [{ ...questionOf(instance, at), evidence }] }];
  });
}

function questionOf(instance: LongMemEvalInstance, at: number): Omit<Question, "evidence"> {
  return {
    query: instance.question,
    type: instance.question_type,
    tuned: at % 2 === 0,
    asOf: longMemEvalAsOf(instance),
  };
}
