import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { MemoryRecord } from "../../core/model/records.ts";
import { type Dataset, readData } from "./dataset.ts";

interface RealSet {
  stores: { records: MemoryRecord[]; questions: { question: string; gold: string[]; type: string }[] }[];
}

/** A set of real developers' text, in `real/NAME.json.gz`. Every second question is for tuning. */
export function realSet(folder: string, name: string): Dataset[] {
  let asked = 0;
  return readData<RealSet>(folder, `real/${name}.json.gz`).stores.map(({ records, questions }) => ({
    records,
    questions: questions.map(({ question, gold, type }) => ({
      query: question,
      type,
      tuned: asked++ % 2 === 0,
      evidence: gold,
    })),
  }));
}

/** The coding sessions again, with the questions of session-questions.txt. */
export function moreSessionQuestions(folder: string): Dataset[] {
  const lines = readFileSync(join(import.meta.dirname, "session-questions.txt"), "utf8").match(/^\w.*/gm) ?? [];
  const questions = lines.map((line, at) => {
    const [refs, ...words] = line.split(" ");
    return { query: words.join(" "), type: "any", tuned: at % 2 === 0, evidence: refs.split(",") };
  });
  return realSet(folder, "sessions-entire").map(({ records }) => ({ records, questions }));
}
