import { afterAll, describe, expect, test } from "bun:test";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { MemoryError } from "../../core/errors.ts";
import { frameMemories } from "../../core/injection/frame.ts";
import { chainOf } from "../../core/why/chain.ts";
import { mentions, mentionsWhole } from "../../core/why/mention.ts";
import { diagnose } from "../../eval/diagnose.ts";
import { isRight } from "../../eval/grade.ts";
import { missOf } from "../../eval/miss.ts";
import { anchoredLine } from "../../eval/relative-paths.ts";
import { compare } from "../../eval/report/compare.ts";
import { scoreOf } from "../../eval/report/scores.ts";
import { crossWindowSuite } from "../../eval/sets/cross-window.ts";
import { ownQuestionsSuite, STARTER } from "../../eval/sets/own-questions.ts";
import { readSuite } from "../../eval/sets/read-suite.ts";
import { signTest, wilson } from "../../eval/statistics.ts";
import { questionsOf } from "../../eval/suite.ts";
import { Home, ROOT } from "../support/home.ts";

const SEEDED = { seed: 7, numRuns: 200 };
const home = new Home();
afterAll(() => home.dispose());

const read = (name, content, options = {}) => readSuite({ type: "file", path: home.write(name, content), ...options });
const times = (count, value) => Array.from({ length: count }, () => value);

describe("grading", () => {
  test.each([
    ["It is on port 9191.", { texts: ["9191"] }, true],
    ["19191", { texts: ["9191"] }, false],
    ["I know nothing", { texts: ["no"] }, false],
    ["We use C++.", { texts: ["c++"] }, true],
    ["数据库在北京运行", { texts: ["北京"] }, true],
    ["Это ЁЛКА", { texts: ["елка"] }, true],
    ["9191 or 5432", { texts: ["9191"], rejected: ["5432"] }, false],
    ["I don’t know whether it is pnpm", { texts: ["pnpm"] }, false],
    ["On Fridays", { patterns: [/fri(day)?s?/i] }, true],
    ["Я не знаю.", { unknown: true }, true],
    ["Tom", { unknown: true }, false],
    ["an adoption agency in Ohio", { reference: "The adoption agency" }, true],
    ["agencies", { reference: "adoption agencies" }, true],
    ["the park", { reference: "the beach" }, false],
    ["", { reference: "the" }, false],
  ])("%p against %j is %p", (answer, expected, right) => {
    expect(isRight(answer, expected)).toBe(right);
  });

  test("any text is found between spaces, and a whole mention is a mention", () => {
    const text = fc.string({ unit: "grapheme-ascii" });
    fc.assert(
      fc.property(text, text, text, (before, wanted, after) => {
        expect(mentionsWhole(`${before} ${wanted} ${after}`, wanted)).toBe(wanted.trim() !== "");
        if (mentionsWhole(before, wanted)) expect(mentions(before, wanted)).toBe(true);
      }),
      SEEDED,
    );
  });
});

describe("statistics", () => {
  test("match published values", () => {
    expect(wilson(9, 10)).toEqual({ low: expect.closeTo(0.5958, 3), high: expect.closeTo(0.9821, 3) });
    expect(signTest(times(10, [0, 1])).p).toBeCloseTo(2 / 1024, 9);
    expect(signTest([...times(8, [0, 1]), ...times(2, [1, 0]), [1, 1]])).toEqual({
      questions: 11,
      better: 8,
      worse: 2,
      p: expect.closeTo(0.109375, 9),
    });
    expect(signTest([...times(1050, [0, 1]), ...times(950, [1, 0])]).p).toBeCloseTo(0.0268, 3);
    expect(signTest([]).p).toBe(1);
  });

  test("repeats do not narrow an interval, and errors count on neither side", () => {
    const right = { id: "a", arm: "memory", outcome: "right" };
    const score = scoreOf([...times(20, right), { id: "b", arm: "memory", outcome: "error" }], "memory");
    expect(score).toEqual({ right: 20, graded: 20, errors: 1, accuracy: 1, interval: wilson(1, 1) });
  });
});

describe("comparing", () => {
  const run = (outcomes) => ({
    agent: "a",
    trials: Object.entries(outcomes).map(([id, outcome]) => ({ id, question: id, arm: "memory", outcome })),
  });
  const before = run({ a: "right", b: "right", c: "wrong" });

  test("a fall is a regression, unless it is tolerated, made up for, or only an error", () => {
    const worse = run({ a: "right", b: "wrong", c: "wrong" });
    expect(compare(before, worse, 0)).toMatchObject({ regression: true, changes: [{ id: "b", before: 1, after: 0 }] });
    expect(compare(before, worse, 0.4).regression).toBe(false);
    expect(compare(before, run({ a: "right", b: "wrong", c: "right" }), 0).regression).toBe(false);
    const failed = compare(before, run({ a: "right", b: "error", c: "wrong" }), 0);
    expect(failed).toMatchObject({ regression: false, warnings: [expect.stringContaining("left out: 1")] });
  });

  test("runs with no question in common are refused", () => {
    expect(() => compare(before, run({ z: "right" }), 0)).toThrow("no question was answered in both");
  });
});

test("a miss is laid only to a link that lay on the way to the model", () => {
  const whole = chainOf(times(5, "ok"));
  const broken = (links, cause) => chainOf(times(links, "ok"), { cause, detail: cause, remedy: "" });
  const [floor, scope, budget, unapproved] = [
    broken(1, "floor"),
    broken(1, "scope"),
    broken(3, "budget"),
    broken(4, "unapproved"),
  ];
  const stage = (via, wasSeen, planned, ...searched) => missOf({ via, wasSeen, planned, searched }).stage;
  expect([stage("hooks", true, floor), stage("hooks", false, floor)]).toEqual(["model", "results"]);
  expect([stage("hooks", true, unapproved), stage("hooks", false, unapproved)]).toEqual(["trust", "context"]);
  // With tools alone, the question's own recall never ran.
  expect([stage("tools", false, floor), stage("tools", false, scope)]).toEqual(["context", "results"]);
  expect([stage("tools", false, whole, floor), stage("both", false, floor, budget)]).toEqual(["results", "context"]);
  expect([stage("both", undefined, whole), stage("both", undefined, floor)]).toEqual(["untraced", "untraced"]);
  expect([stage("both", false, undefined), stage("both", true, undefined)]).toEqual(["untraced", "model"]);
});

test("the evidence is looked for in what memories say, not in the labels and fields around them", async () => {
  const note = {
    id: 12,
    content: 'We say "hi"\nto all',
    kind: "note",
    origin: "agent",
    state: "active",
    created_at: "2026-05-08",
  };
  const stage = async (given, text) => {
    const store = { evidence: () => [text] };
    return (await diagnose(store, "both", { expected: { texts: [text] } }, { saw: [given] }, false)).miss.stage;
  };
  for (const given of [frameMemories([note], "UTC"), JSON.stringify({ memoriesFound: 1, memories: [note] })]) {
    expect(await stage(given, 'say "hi" to all')).toBe("model");
    for (const text of ["12", "2026", "agent", "al"]) expect(await stage(given, text)).toBe("untraced");
  }
});

test.each([
  ["bun ./main.ts --config=docs/mcp.md | tail", `bun ${ROOT}/main.ts --config=${ROOT}/docs/mcp.md | tail`],
  ["cd docs/ && sh 'main.ts'", `cd ${ROOT}/docs && sh ${ROOT}/main.ts`],
  ['ollama run docs llama3.2 "$HOME"/main.ts -p "read main.ts" . ./new.txt', undefined],
])("in the command %p only paths that are there become absolute", (line, expected = line) => {
  expect(anchoredLine(line, ROOT)).toBe(expected);
});

test("cross-window values follow from the seed, and no question gives its answer away", () => {
  const questions = (seed) => questionsOf(crossWindowSuite(["en", "ru"], 2, seed));
  expect(questions("a")).toHaveLength(20);
  expect(questions("a")).toEqual(questions("a"));
  expect(questions("a").filter(({ told }, at) => told === questions("b")[at].told)).toEqual([]);
  fc.assert(
    fc.property(fc.string(), (seed) => {
      for (const { told, text, expected } of questions(seed)) {
        expect([isRight(told, expected), isRight(text, expected)]).toEqual([true, false]);
      }
    }),
    { ...SEEDED, numRuns: 20 },
  );
});

describe("reading questions", () => {
  test("the starter is valid", () => {
    const questions = questionsOf(read("starter.yaml", STARTER));
    expect(questions.map(({ repeats }) => repeats)).toEqual([3, 3, 3, 3]);
    expect(questions[0].expected).toMatchObject({ texts: ["9191"], rejected: ["5432"] });
    expect(questions[3].expected).toEqual({ unknown: true });
  });

  test("YAML keeps values as they were written, and JSON Lines may come from Windows", () => {
    const [{ expected }] = questionsOf(read("a.yml", "- { question: v?, expect: [1.10, 007, no] }"));
    expect(expected.texts).toEqual(["1.10", "007", "no"]);
    const lines = '\uFEFF{"question":"a?","expect":1}\r\n\r\n{"question":"b?","pattern":"x+"}\r\n';
    expect(questionsOf(read("a.jsonl", Buffer.from(lines, "utf16le")))).toHaveLength(2);
    expect(questionsOf(read("a.jsonl", lines, { limit: 1, repeats: 4 }))).toMatchObject([{ text: "a?", repeats: 4 }]);
  });

  test.each([
    ["e.yaml", "", "questions is missing"],
    ["e.yaml", "- question: a?", "question 1: it needs an expect or a pattern"],
    ["e.yaml", "- { question: a?, expected: b }", "must have only the fields question, expect"],
    ["e.yaml", "- { question: a?, expect: '' }", "is empty"],
    ["e.yaml", "- { question: a?, pattern: '(' }", "question 1: Invalid regular expression"],
    ["e.yaml", "- { question: a?, expect: b, repeats: 0 }", "repeats must be a whole number"],
    ["e.yaml", "- { question: a?, expect: b }\n- { question: A?, expect: c }", "question 2: it repeats"],
    ["e.yaml", "- a: [", "line 1"],
    ["e.jsonl", '{"question":"a?","expect":"b"}\n{', "line 2 is not JSON"],
    ["e.json", '[{"conversation":3}]', "entry 1 is not in LoCoMo's format"],
  ])("%s with %p is refused", (name, content, cause) => {
    expect(() => read(name, content)).toThrow(cause);
  });

  test("any JSON gives questions or a refusal", () => {
    const entry = fc.dictionary(fc.constantFrom("question", "expect", "pattern", "repeats", "id"), fc.jsonValue());
    fc.assert(
      fc.property(fc.oneof(fc.jsonValue(), fc.array(entry)), (document) => {
        try {
          expect(questionsOf(read("any.json", JSON.stringify(document)))).toEqual(
            questionsOf(ownQuestionsSuite(document)),
          );
        } catch (error) {
          expect(error).toBeInstanceOf(MemoryError);
        }
      }),
      SEEDED,
    );
  });

  test("LoCoMo's questions come with their evidence, and those without an answer are left out", () => {
    const conversation = {
      session_1_date_time: "1:56 pm on 8 May, 2023",
      session_1: [{ speaker: "Ann", dia_id: "D1:1", text: "I took up rowing in 2021." }],
    };
    const qa = [
      { question: "When?", answer: 2021, evidence: ["D1:1"], category: 2 },
      { question: "Trick?", evidence: ["D1:1"], category: 5 },
    ];
    expect(read("l.json", JSON.stringify([{ conversation, qa }])).sections).toMatchObject([
      {
        contents: [{ speaker: "Ann", created_at: "2023-05-08T13:56:00.000Z" }],
        questions: [{ expected: { reference: "2021" }, evidence: ["I took up rowing in 2021."] }],
      },
    ]);
  });

  test("LongMemEval's session ids, which give the answer away, are not stored", () => {
    const instance = {
      question_id: "q_abs",
      question: "What?",
      question_date: "2023/05/28 (Sun) 19:47",
      haystack_dates: ["2023/05/20 (Sat) 02:21"],
      haystack_session_ids: ["answer_1"],
      haystack_sessions: [[{ role: "user", content: "Hello", has_answer: true }]],
    };
    const [{ contents, questions }] = read("m.json.gz", gzipSync(JSON.stringify([instance]))).sections;
    expect(JSON.stringify(contents)).not.toContain("answer");
    expect(questions).toMatchObject([{ expected: { unknown: true }, asOf: "2023-05-28T23:59:59.999Z" }]);
  });
});
