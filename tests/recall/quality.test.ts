import { afterAll, expect, test } from "bun:test";
import { codingEpisodes, codingQuestions } from "../../bench/coding/coding-set.ts";
import { notes } from "../../bench/quality/coding-data.ts";
import { plainBm25 } from "../../bench/quality/plain-bm25.ts";
import { CODING_PROMPTS, CODING_QUESTIONS } from "../../bench/quality/suites.ts";
import { figureOf, outcomesOf } from "../../bench/quality/tally.ts";
import { openStores } from "./stores.ts";

// A slice of the coding benchmark. Each bar is a question or two under what the ranking reaches.

const stores = await openStores();
afterAll(stores.close);

const { records, questions } = notes();
const needed = new Set([
  ...questions.flatMap(({ evidence }) => evidence),
  ...codingQuestions().map(({ bridge }) => bridge),
]);
const slice = records.filter(({ ref }, at) => needed.has(ref) || at % 6 === 0);
const store = await stores.of(
  [...slice, ...codingEpisodes(600)].map((record) => ({ ...record, created_at: Date.parse(record.created_at) })),
);

const asking =
  (visible) =>
  async ({ query }, options) =>
    (await store.hits(query, { ...options, visible })).map(({ memory }) => memory);
const onNotes = asking(({ kind }) => kind !== "episode");
const hitRate = (outcomes) => figureOf(outcomes, "hit@3").mean;
const fast = await outcomesOf(CODING_QUESTIONS, questions, onNotes, { fast: true });

test("questions find their notes, far more often than by plain BM25", async () => {
  const baseline = await outcomesOf(CODING_QUESTIONS, questions, plainBm25(slice));
  expect(hitRate(fast)).toBeGreaterThan(0.82);
  expect(hitRate(fast)).toBeGreaterThan(hitRate(baseline) + 0.2);
  expect(hitRate(fast.filter(({ type }) => type === "two-hop"))).toBeGreaterThan(0.86);
  expect(hitRate(fast.filter(({ type }) => type === "paraphrase"))).toBeGreaterThan(0.63);
});

test("the reranker loses no more than a question or two", async () => {
  const reranked = await outcomesOf(CODING_QUESTIONS, questions, onNotes);
  expect(hitRate(reranked)).toBeGreaterThan(hitRate(fast) - 0.015);
});

test("stale and wrong chat costs five points at most", async () => {
  const underChat = await outcomesOf(
    CODING_QUESTIONS,
    questions,
    asking(() => true),
    { fast: true },
  );
  expect(hitRate(underChat)).toBeGreaterThan(hitRate(fast) - 0.05);
});

test("a prompt gets the note that it needs, and an off-topic one nothing", async () => {
  const outcomes = await outcomesOf(CODING_PROMPTS, questions, onNotes);
  expect(figureOf(outcomes, "injected").mean).toBeGreaterThan(0.89);
  expect(figureOf(outcomes, "off-topic, nothing").mean).toBeGreaterThan(0.94);
});
