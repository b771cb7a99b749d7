/** Fits the judge's weights by logistic regression, and writes them to core/changes/fitted.json. */

import { writeFileSync } from "node:fs";
import type { Features } from "../../core/changes/features.ts";
import { readings } from "../../core/changes/judge.ts";
import { Neighbourhood } from "../../core/changes/neighbourhood.ts";
import { sureChange } from "../../core/language/change.ts";
import type { Memory } from "../../core/model/memory.ts";
import type { Embedder } from "../../core/ports/models.ts";
import type { SearchIndex, Visible } from "../../core/search/search-index.ts";
import { termsOf } from "../../core/search/terms.ts";
import { memoryOf } from "../../tests/search/memories.ts";
import { codingNotes } from "../coding/coding-set.ts";
import { indexOf } from "../quality/index-store.ts";
import { fitWeights, scoresOf } from "../quality/regression.ts";
import { type Pair, readPairs } from "./pairs.ts";

/**
 * How much each sort of example counts: a pair of notes alone in a store, a short pair, a pair among 2,000 other notes,
 * its newer text with one of those, and two coding notes, which are all true.
 */
const WEIGHTS = { alone: 1, short: 0.15, among: 0.1, stranger: 0.02, coding: 0.5 };
/** The line is drawn where this share of the pairs that are both true get a mark, when they were not fitted on. */
const WRONG_MARKS = 0.14;
const FOLDS = 5;
const PENALTY = 0.00002;

interface Example {
  readonly sort: keyof typeof WEIGHTS;
  readonly features: Features;
  readonly changes: boolean;
  readonly fold: number;
}

export async function fit(embedder: Embedder): Promise<void> {
  const examples = await examplesOf(embedder);
  const names = Object.keys(examples[0].features);
  const rowOf = ({ features }: Example): number[] => names.map((name) => Number(features[name]));
  // The regression chooses between candidates. Here they are "no change", which scores 0, and the pair.
  const weightsOf = (some: readonly Example[]): number[] =>
    fitWeights(
      some.map((example) => ({
        rows: Float32Array.from([...names.map(() => 0), ...rowOf(example)]),
        right: [Number(example.changes)],
        weight: WEIGHTS[example.sort],
      })),
      names.length,
      PENALTY,
    );

  const unseen = Array.from({ length: FOLDS }, (_, fold) => {
    const weights = weightsOf(examples.filter((example) => example.fold !== fold));
    return examples
      .filter((example) => example.fold === fold && example.sort === "alone")
      .map((example) => ({ ...example, score: scoresOf(Float32Array.from(rowOf(example)), weights)[0] }));
  }).flat();
  const [updates, others] = [true, false].map((label) =>
    unseen.filter(({ changes }) => changes === label).map(({ score }) => score),
  );
  const line = others.sort((a, b) => b - a)[Math.floor(WRONG_MARKS * others.length)];
  console.log(
    `Cross-validated: ${updates.filter((score) => score > line).length} of ${updates.length} updates are marked.`,
  );

  const fitted = weightsOf(examples).map((weight, at) => [
    names[at],
    Number((weight - (names[at] === "bias" ? line : 0)).toFixed(2)),
  ]);
  const path = new URL("../../core/changes/fitted.json", import.meta.url);
  writeFileSync(path, `${JSON.stringify(Object.fromEntries(fitted), null, 2)}\n`);
}

async function examplesOf(embedder: Embedder): Promise<Example[]> {
  const coding = codingNotes().filter(({ kind }) => kind !== "recap");
  const [notes, short] = [readPairs("development-notes"), readPairs("development")];
  const pairs: Pair[] = [...notes, ...short];
  const texts = [...coding.map(({ content }) => content), ...pairs.flatMap(({ older, newer }) => [older, newer])];
  const memories = texts.map((text, at) => memoryOf(at + 1, text));
  const index = await indexOf(embedder, memories);

  const ofPairs = pairs.flatMap(({ label }, at): Example[] => {
    const [older, newer] = memories.slice(coding.length + 2 * at);
    const common = { changes: label === "replace", fold: at % FOLDS };
    const alone = pairingsOf(index, newer, ({ id }) => id === older.id).map(({ features }) => features);
    if (at >= notes.length) return alone.map((features) => ({ ...common, sort: "short", features }));
    const among = pairingsOf(index, newer, ({ id }) => id === older.id || id <= coding.length);
    return [
      ...alone.map((features): Example => ({ ...common, sort: "alone", features })),
      ...among.map(
        ({ memory, features }): Example =>
          memory === older
            ? { ...common, sort: "among", features }
            : { ...common, sort: "stranger", changes: false, features },
      ),
    ];
  });
  // Every second note is left out, to measure on.
  const ofCoding = memories
    .slice(0, coding.length)
    .filter((_, at) => at % 2 === 0)
    .flatMap((newer) =>
      pairingsOf(index, newer, ({ id }) => id < newer.id).map(
        ({ features }): Example => ({ sort: "coding", features, changes: false, fold: newer.id % FOLDS }),
      ),
    );
  return [...ofPairs, ...ofCoding];
}

/** What the judge would weigh, for each neighbour that the sure rules leave to it. */
function pairingsOf(index: SearchIndex, newer: Memory, isPeer: Visible): { memory: Memory; features: Features }[] {
  const around = new Neighbourhood(index, termsOf(newer.content), index.vectorsOf(newer.id), isPeer);
  return around.neighbours
    .filter(({ memory }) => !sureChange(memory.content, newer.content))
    .flatMap((near) =>
      readings(near.memory.content, newer.content, near)
        .slice(0, 1)
        .map(({ was, is, features }) => ({
          memory: near.memory,
          features: { ...features, ...around.crowding(near, was, is) },
        })),
    );
}
