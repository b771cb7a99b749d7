import * as z from "zod";
import { messageOf } from "../../core/errors.ts";
import { comparable, sha256 } from "../../core/hashes.ts";
import { label, query } from "../../core/model/schemas.ts";
import { validate } from "../../core/validation.ts";
import { abstains } from "../grade.ts";
import type { Question, Suite } from "../suite.ts";

export const STARTER = `# Questions about your own store. Run them with: memory eval run THIS_FILE
# Write what you would really ask, before you look at what recall returns.

repeats: 3 # A model's answers vary, so each question is asked this often in each arm.

questions:
  - question: Which port does the staging database listen on?
    expect: 9191 # Whole words, in any case.
    reject: 5432 # Optional: an answer with this is wrong, whatever else it says.

  - question: What do we use to install packages?
    expect: [pnpm, corepack] # Any one of these will do.
    evidence: we install with pnpm # Optional: the stored words, for tracing a miss.

  - question: When do releases go out?
    pattern: fri(day)?s? # A regular expression, in any case.

  - question: What is the name of my neighbour's cat?
    expect: I don't know # Memory should not make the model invent things.
`;

const text = z.preprocess((value) => (typeof value === "number" ? String(value) : value), query);
const texts = z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(text).max(20)).optional();
const COUNT = "must be a whole number from 1 to 100";
const repeats = z.coerce.number(COUNT).int(COUNT).min(1, COUNT).max(100, COUNT).optional();

function fields<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, { error: `must have only the fields ${Object.keys(shape).join(", ")}` });
}

const entry = fields({
  question: text,
  expect: texts,
  pattern: texts,
  reject: texts,
  evidence: texts,
  repeats,
  group: label.optional(),
  id: text.optional(),
});
const file = fields({ repeats, questions: z.array(z.unknown()).min(1) });

function questionOf(given: unknown, usualRepeats: number): Question {
  const { question, expect = [], pattern = [], reject, evidence, repeats, group, id } = validate(entry, given);
  if (expect.length + pattern.length === 0) throw new Error("it needs an expect or a pattern");
  return {
    id: id ?? sha256(comparable(question)).slice(0, 12),
    text: question,
    expected: expect.some(abstains)
      ? { unknown: true }
      : { texts: expect, patterns: pattern.map((source) => new RegExp(source, "iu")), rejected: reject },
    evidence,
    group,
    repeats: repeats ?? usualRepeats,
  };
}

/** From a list of questions, or from `{ repeats, questions }`. */
export function ownQuestionsSuite(document: unknown): Suite {
  const { repeats = 1, questions: given } = validate(
    file,
    Array.isArray(document) ? { questions: document } : (document ?? {}),
  );
  const questions = new Map<string, Question>();
  for (const [at, each] of given.entries()) {
    try {
      const question = questionOf(each, repeats);
      if (questions.has(question.id)) throw new Error("it repeats an earlier one; give it an id, or use repeats");
      questions.set(question.id, question);
    } catch (error) {
      throw new Error(`question ${at + 1}: ${messageOf(error)}`);
    }
  }
  return {
    title: "Questions about your own store",
    sections: [{ contents: "own", questions: [...questions.values()] }],
    limits: [
      "The store and the questions are your own. Questions written with the store in mind flatter it, and the result does not carry over to other stores.",
      "An answer is right when it holds an expected text or pattern. Nothing else in it is checked.",
    ],
  };
}
