import { describe, expect, test } from "bun:test";
import { newStemmer } from "snowball-stemmers";
import { readBlocks, textsOf } from "../../bench/coding/blocks.ts";
import {
  ASKED_AT,
  codingEpisodes,
  codingNotes,
  codingPrompts,
  codingQuestions,
  rulesAmongRecaps,
} from "../../bench/coding/coding-set.ts";
import { readMatters } from "../../bench/coding/matters.ts";
import { readProjects } from "../../bench/coding/projects.ts";
import { transferRecord } from "../../core/model/records.ts";

const notes = codingNotes();
const questions = codingQuestions();
const prompts = codingPrompts();
const episodes = codingEpisodes();
const conventions = rulesAmongRecaps();
const records = [...notes, ...episodes, ...conventions.rules, ...conventions.recaps];
const contents = new Map(notes.map(({ ref, content }) => [ref, content]));

const isRussian = (text) => /\p{Script=Cyrillic}/u.test(text);
const [english, russian] = [newStemmer("english"), newStemmer("russian")];
const FUNCTION_WORDS = new Set(
  "a an and are be by can for from i in is it my of off on our s the there to we will with after в и на не с у".split(
    " ",
  ),
);

function sharedStems(one, other) {
  const [first, second] = [one, other].map((text) => {
    const words = text.toLowerCase().match(/[\p{L}\d]+/gu);
    const meaningful = words.filter((word) => !FUNCTION_WORDS.has(word));
    return new Set(meaningful.map((word) => (isRussian(word) ? russian : english).stem(word)));
  });
  return [...first.intersection(second)];
}

describe("records", () => {
  test("the sets have their stated sizes", () => {
    expect(notes.length).toBeGreaterThanOrEqual(2000);
    expect(questions.length).toBeGreaterThanOrEqual(200);
    expect(prompts.length).toBeGreaterThanOrEqual(240);
    expect(episodes).toHaveLength(20_000);
    expect(conventions.rules).toHaveLength(1000);
    expect(conventions.recaps).toHaveLength(8000);
    expect(conventions.questions.length).toBeGreaterThanOrEqual(150);
  });

  test("a second call gives the same sets", () => {
    expect(codingNotes()).toEqual(notes);
    expect(codingQuestions()).toEqual(questions);
    expect(codingPrompts()).toEqual(prompts);
    expect(codingEpisodes()).toEqual(episodes);
    expect(rulesAmongRecaps()).toEqual(conventions);
  }, 60_000);

  test("refs are unique across all sets", () => {
    expect(new Set(records.map(({ ref }) => ref)).size).toBe(records.length);
  });

  test("every record can be imported, and is from the year before the questions", () => {
    const daysOld = ({ created_at }) => (Date.parse(ASKED_AT) - Date.parse(created_at)) / 86_400_000;
    expect(records.filter((record) => !transferRecord.safeParse(record).success)).toEqual([]);
    expect(records.filter((record) => !(daysOld(record) > 0 && daysOld(record) <= 365))).toEqual([]);
  }, 60_000);

  test("no template is left unfilled", () => {
    expect(records.filter(({ content }) => /[{}]| => | \| /.test(content))).toEqual([]);
  });

  test("a claimed setting names a real service and attribute", () => {
    const services = readProjects().flatMap((project) => project.services);
    const attributes = readBlocks("attributes").flatMap((block) => textsOf(block, "attribute"));
    for (const claim of readMatters().flatMap(({ block }) => textsOf(block, "claims"))) {
      const [service, attribute] = claim.split("/");
      expect(services).toContain(service);
      expect(attributes).toContain(attribute);
    }
  });

  test("the generator leaves a claimed setting to the written note, or unanswered", () => {
    const portsOf = (service) =>
      notes.filter(({ content }) => content.includes(service) && /\bport \d|localhost:/.test(content));
    expect(portsOf("checkout-api").map(({ content }) => content)).toEqual([expect.stringContaining("8412")]);
    expect(portsOf("review-service")).toEqual([]);
    expect(portsOf("cart-service")).toHaveLength(1);
  });
});

describe("labels", () => {
  test("every label names a record", () => {
    const refs = [
      ...questions.flatMap(({ answers, bridge }) => (bridge ? [...answers, bridge] : answers)),
      ...prompts.flatMap(({ needs }) => needs),
    ];
    expect(refs.filter((ref) => !contents.has(ref))).toEqual([]);
    const rules = new Set(conventions.rules.map(({ ref }) => ref));
    expect(conventions.questions.filter(({ answers }) => !rules.has(answers[0]))).toEqual([]);
  });

  test("only no-answer questions lack an answer, and each is marked near or off topic", () => {
    for (const { type, answers, distance } of questions) {
      expect(answers.length === 0).toBe(type === "no-answer");
      expect(distance !== undefined).toBe(type === "no-answer");
    }
  });

  test("both splits have every type of question, and share no answer", () => {
    const groups = Object.values(Object.groupBy(questions, ({ type, split }) => `${type} ${split}`));
    expect(groups).toHaveLength(12);
    for (const group of groups) expect(group.length).toBeGreaterThanOrEqual(10);
    const [tune, heldOut] = ["tune", "held-out"].map((half) => {
      const labels = [...questions, ...prompts].filter(({ split }) => split === half);
      return new Set(labels.flatMap(({ answers, needs }) => answers ?? needs));
    });
    expect([...tune.intersection(heldOut)]).toEqual([]);
  });

  test("a two-hop answer shares no content word with its question, and the bridge shares one with each", () => {
    const twoHop = questions.filter(({ type }) => type === "two-hop");
    expect(twoHop.length).toBeGreaterThanOrEqual(30);
    for (const { question, answers, bridge } of twoHop) {
      expect([question, sharedStems(question, contents.get(answers[0]))]).toEqual([question, []]);
      expect(sharedStems(question, contents.get(bridge))).not.toEqual([]);
      expect(sharedStems(contents.get(bridge), contents.get(answers[0]))).not.toEqual([]);
    }
  });

  test("Russian questions cross languages both ways", () => {
    const directions = questions
      .filter(({ type }) => type === "russian")
      .map(({ question, answers }) =>
        [question, contents.get(answers[0])].map((text) => (isRussian(text) ? "ru" : "en")),
      );
    expect(new Set(directions.map(String))).toEqual(new Set(["ru,ru", "ru,en", "en,ru"]));
  });

  test("about half of the prompts are off-topic", () => {
    const share = prompts.filter(({ needs }) => needs.length === 0).length / prompts.length;
    expect(share).toBeWithin(0.45, 0.55);
  });
});

describe("episodes", () => {
  test("few enough texts are distinct to embed them all", () => {
    expect(new Set(episodes.map(({ content }) => content)).size).toBeWithin(8000, 10_000);
  });

  test("a stale value is said only before the note that corrects it", () => {
    const said = readMatters().flatMap(({ block, answer }) =>
      textsOf(block, "stale").flatMap((stale) =>
        episodes.filter(({ content }) => content.includes(stale)).map((episode) => ({ episode, answer })),
      ),
    );
    expect(said.length).toBeGreaterThan(100);
    expect(said.filter(({ episode, answer }) => episode.created_at >= answer.created_at)).toEqual([]);
  });

  test("a smaller count is a subset, and a bad count is refused", () => {
    const texts = new Map(episodes.map(({ ref, content }) => [ref, content]));
    expect(codingEpisodes(101).filter(({ ref, content }) => texts.get(ref) === content)).toHaveLength(101);
    expect(() => codingEpisodes(-1)).toThrow("Give a whole number");
  });
});
