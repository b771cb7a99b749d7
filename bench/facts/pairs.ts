import { readFileSync } from "node:fs";
import * as z from "zod";

const Heading = z.tuple([z.enum(["replace", "keep", "reinforce"]), z.enum(["en", "ru", "other"])]);

export const PARTS = ["development", "development-notes", "held-out", "held-out-notes"] as const;

export type Part = (typeof PARTS)[number];
export type Label = z.infer<typeof Heading>[0];

export interface Pair {
  readonly older: string;
  readonly newer: string;
  readonly label: Label;
  readonly language: z.infer<typeof Heading>[1];
}

/** The pairs of one part. Its file has lines of `older | newer` under headings such as `[replace en]`. */
export function readPairs(part: Part): Pair[] {
  const [, ...sections] = readFileSync(new URL(`${part}.txt`, import.meta.url), "utf8").split(/^\[/m);
  return sections.flatMap((section) => {
    const [heading = "", ...lines] = section.trim().split(/\r?\n/);
    const [label, language] = Heading.parse(heading.replace("]", "").split(" "));
    return lines.map((line) => {
      const [older, newer] = line.split(" | ");
      if (!older || !newer) throw new Error(`Cannot read ${part}.txt: "${line}" is not of the form "older | newer".`);
      return { older, newer, label, language };
    });
  });
}
