/** Turns a suite's questions into their candidates' features, which is all that a fit of the score needs. */
import { isStatement } from "../../core/model/memory.ts";
import type { Embedder } from "../../core/ports/models.ts";
import { FITTED } from "../../core/recall/features.ts";
import { candidateAt, gatherSlots, namedSpeakers } from "../../core/recall/gather.ts";
import { matchQuery } from "../../core/recall/rank.ts";
import { addTextFeatures } from "../../core/recall/text-features.ts";
import type { Question, Result } from "./dataset.ts";
import { indexOf, memoriesOf, requestOf } from "./index-store.ts";
import { holdsAnswer } from "./measures.ts";
import { type Example, scoresOf } from "./regression.ts";
import type { Protocol, Suite } from "./suites.ts";

export interface Asked {
  readonly question: Question;
  readonly candidates: Result[];
  /** For each candidate, a row of the features in `FITTED`. */
  readonly rows: Float32Array;
}

/** Candidates are gathered by a rough score of their own, so their features do not depend on the weights. */
export async function askedOf(
  { datasets, protocols: [protocol] }: Suite,
  folder: string,
  embedder: Embedder,
): Promise<Asked[]> {
  const asked: Asked[] = [];
  for (const { records, questions } of datasets(folder)) {
    const index = await indexOf(embedder, memoriesOf(records));
    // A rule puts notes ahead of chat, and the graph answers two-hop questions. Both come after the score.
    const hasNotes = [...index.all()].some(isStatement);
    for (const question of questions.filter(protocol.asks ?? Boolean)) {
      if (question.type === "two-hop" || (question.evidence.length === 0 && !question.answer)) continue;
      const corpus = await matchQuery(index, embedder, requestOf(question, protocol.options));
      const slots = gatherSlots(corpus).filter((slot) => !hasNotes || index.at(slot).kind !== "episode");
      const speakers = namedSpeakers(corpus, slots);
      const pool = slots.map((slot) => candidateAt(corpus, slot, speakers));
      addTextFeatures(corpus, pool);
      asked.push({
        question,
        candidates: pool.map(({ memory: { content, ref, thread } }) => ({
          content: question.answer ? content : "",
          ref,
          thread,
        })),
        rows: Float32Array.from(pool.flatMap(({ features }) => FITTED.map((name) => features[name] ?? 0))),
      });
    }
  }
  return asked;
}

/** Where the evidence is threads, each is to be found, so each is an example, against the candidates that are wrong. */
export function examplesOf({ question, candidates, rows }: Asked): Example[] {
  const { evidence, answer } = question;
  const threads = evidence.filter((each) => candidates.some(({ thread }) => thread === each));
  const isRight = (candidate: Result): boolean =>
    answer ? holdsAnswer(question, [candidate]) === 1 : evidence.includes(candidate.ref ?? "");
  if (threads.length === 0) {
    const right = [...candidates.keys()].filter((at) => isRight(candidates[at]));
    return right.length > 0 ? [{ rows, right, weight: 1 }] : [];
  }
  const rowsOf = (keep: (thread: string) => boolean): number[] =>
    candidates.flatMap(({ thread }, at) =>
      keep(thread ?? "") ? [...rows.subarray(at * FITTED.length, (at + 1) * FITTED.length)] : [],
    );
  const wrong = rowsOf((thread) => !evidence.includes(thread));
  return threads.map((wanted) => {
    const own = rowsOf((thread) => thread === wanted);
    return {
      rows: Float32Array.from([...own, ...wrong]),
      right: [...Array(own.length / FITTED.length).keys()],
      weight: 1 / threads.length,
    };
  });
}

/** The protocol's headline, were the candidates returned in the order of their scores. */
export function headlineOf(
  { measures, options }: Protocol,
  asked: readonly Asked[],
  weights: readonly number[],
): number {
  const [measure] = Object.values(measures);
  const outcomes = asked.map(({ question, candidates, rows }) => {
    const scores = scoresOf(rows, weights);
    const order = [...candidates.keys()].sort((a, b) => scores[b] - scores[a]);
    return (
      measure(
        question,
        order.slice(0, options.k).map((at) => candidates[at]),
      ) ?? 0
    );
  });
  return outcomes.reduce((sum, outcome) => sum + outcome, 0) / outcomes.length;
}
