/**
 * What the relevance floor is fitted on: questions put to stores that answer them, and questions from other walks of life
 * put to the same stores. Each is asked at several sizes of store, since a new user has few memories.
 */
import type { Memory } from "../../core/model/memory.ts";
import type { Embedder } from "../../core/ports/models.ts";
import type { Weights } from "../../core/recall/features.ts";
import { Floor, JUDGED, MEASURES } from "../../core/recall/floor.ts";
import { matchQuery } from "../../core/recall/rank.ts";
import { Shortlist } from "../../core/recall/shortlist.ts";
import { spread } from "../../core/search/passages.ts";
import { isPrompt } from "./coding-data.ts";
import { indexOf, memoriesOf, requestOf } from "./index-store.ts";
import { type Example, fitWeights, scoresOf } from "./regression.ts";
import { SUITES } from "./suites.ts";

export interface Judged {
  readonly size: number;
  readonly tuned: boolean;
  /** Whether it is a prompt, as opposed to a question that somebody put to the memory. */
  readonly automatic: boolean;
  readonly onTopic: boolean;
  /** For each of the best candidates, a row of the floor's measures. */
  readonly rows: Float32Array;
}

/** Each store, and the suites whose questions are off its topic. */
const STORES = {
  coding: ["longmemeval"],
  "sessions-more": ["longmemeval", "locomo"],
  conala: ["longmemeval", "locomo"],
  "tldr-ru-en": ["longmemeval", "locomo"],
  locomo: ["conala", "tldr-ru-en", "coding"],
};
const SIZES = [1, 10, 100, Number.POSITIVE_INFINITY];
/** From each suite. */
const MOST_QUESTIONS = 101;
const ROUNDS = 5;
const PENALTY = 3e-4;

export async function judgedOf(folder: string, embedder: Embedder, weights: Weights): Promise<Judged[]> {
  const names = new Set(Object.entries(STORES).flat(2));
  const datasets = new Map([...names].map((name) => [name, SUITES[name].datasets(folder)]));
  const judged: Judged[] = [];
  for (const [store, others] of Object.entries(STORES)) {
    const [{ records, questions }] = datasets.get(store) ?? [];
    const memories = memoriesOf(records);
    const index = await indexOf(embedder, memories);
    const own = questions.filter(({ type }) => type !== "two-hop" && type !== "near-topic");
    const foreign = others.flatMap((name) =>
      spread(
        (datasets.get(name) ?? []).flatMap((each) => each.questions),
        MOST_QUESTIONS,
      ),
    );
    const asked = [
      ...(store === "coding" ? own : spread(own, MOST_QUESTIONS)),
      ...foreign.map((question) => ({ ...question, type: "off-topic", evidence: [], asOf: undefined })),
    ];
    for (const [at, question] of asked.entries()) {
      for (const size of SIZES) {
        const step = Math.ceil(memories.length / size) || 1;
        const isEvidence = ({ ref }: Memory): boolean => question.evidence.includes(ref ?? "");
        const visible = (memory: Memory): boolean => (memory.id + at) % step === 0 || isEvidence(memory);
        const corpus = await matchQuery(index, embedder, {
          ...requestOf(question, { k: JUDGED, weights, automatic: isPrompt(question) }),
          visible,
        });
        const [floor, best] = [new Floor(corpus), new Shortlist(corpus).ordered().slice(0, JUDGED)];
        const onTopic = question.evidence.length > 0;
        // The floor is not to blame for an answer that the ranking missed.
        if (onTopic && !best.some(({ memory }) => isEvidence(memory))) continue;
        const rows = best
          .map((candidate) => floor.measures(candidate))
          .flatMap((measures) => MEASURES.map((name) => measures[name]));
        judged.push({
          size,
          tuned: question.tuned,
          automatic: isPrompt(question),
          onTopic,
          rows: Float32Array.from(rows),
        });
      }
    }
  }
  return judged;
}

/** A query's evidence is that of its best candidate. */
export function evidenceOf({ rows }: Judged, weights: readonly number[]): number {
  return Math.max(...scoresOf(rows, weights));
}

/**
 * Logistic regression, as a choice between the query's candidates and a row of zeros that stands for silence. Questions and
 * prompts, on topic and off it, count alike.
 */
export function fitFloor(judged: readonly Judged[]): number[] {
  const groups = Map.groupBy(judged, ({ automatic, onTopic }) => `${automatic} ${onTopic}`).values();
  const weighted = [...groups].flatMap((group) => group.map((each) => ({ ...each, weight: 1 / group.length })));
  let weights = MEASURES.map((name) => Number(name === "likeness"));
  // Which candidate is best depends on the weights, so the fit is repeated until that settles.
  for (let round = 0; round < ROUNDS; round++) {
    const examples = weighted.map(({ rows, onTopic, weight }): Example => {
      const scores = scoresOf(rows, weights);
      const start = scores.indexOf(Math.max(...scores)) * MEASURES.length;
      const choices = new Float32Array(2 * MEASURES.length);
      choices.set(rows.subarray(start, start + MEASURES.length));
      return { rows: choices, right: [onTopic ? 0 : 1], weight };
    });
    weights = fitWeights(examples, MEASURES.length, PENALTY);
  }
  return weights;
}
