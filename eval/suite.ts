import type { MemoryRecord } from "../core/model/records.ts";

/** What makes an answer right. Any one of `texts`, `patterns` and `reference` will do. */
export interface Expected {
  readonly texts?: readonly string[];
  readonly patterns?: readonly RegExp[];
  /** A benchmark's answer in free words, which a reply need only come close to. */
  readonly reference?: string;
  /** Texts that make an answer wrong, such as a value that no longer holds. */
  readonly rejected?: readonly string[];
  /** The right answer is "I don't know". */
  readonly unknown?: boolean;
}

export interface Question {
  /** The same from run to run, so that runs can be resumed and compared. */
  readonly id: string;
  readonly text: string;
  readonly expected: Expected;
  /** Texts of the memories that answer it, where those are not the expected texts. */
  readonly evidence?: readonly string[];
  /** Said first, to another process. */
  readonly told?: string;
  readonly asOf?: string;
  /** Reported apart: a language, or a benchmark's type of question. */
  readonly group?: string;
  readonly repeats: number;
}

/** What a store holds before its questions are asked: the person's own memories, or these records. */
export type Contents = "own" | readonly MemoryRecord[];

/** Questions that share a store. */
export interface Section {
  readonly contents: Contents;
  readonly questions: readonly Question[];
}

export interface Suite {
  readonly title: string;
  readonly sections: readonly Section[];
  /** What its result cannot show. */
  readonly limits: readonly string[];
}

export function questionsOf({ sections }: Suite): Question[] {
  return sections.flatMap((section) => section.questions);
}

export function describeExpected({ texts = [], patterns = [], reference, unknown }: Expected): string {
  return unknown ? "I don't know" : [...texts, ...patterns.map(String), ...(reference ? [reference] : [])].join(" or ");
}

/** Whether its evidence is the expected words themselves, and not a quotation or what a pattern matched. */
export function expectsWords({ evidence, expected }: Question): boolean {
  return evidence === undefined && !expected.patterns?.length;
}
