import { type Block, linesOf, readBlocks, textsOf } from "./blocks.ts";
import { type CodingRecord, recordOf, type Split, splitAt } from "./record.ts";

const FILES = ["shop", "mobile", "pipeline", "delivery", "workplace", "unanswered"];

/** One written fact with all that is asked and said about it. They share a split, so tuning never sees a held-out fact. */
export interface Matter {
  readonly block: Block;
  readonly split: Split;
  /** Absent when the store must hold no answer. */
  readonly answer?: CodingRecord;
  /** The note that leads from a two-hop question to its answer. */
  readonly bridge?: CodingRecord;
}

export function readMatters(): Matter[] {
  return FILES.flatMap(readBlocks).map((block, position) => {
    const [first] = linesOf(block, ["note", "rule", "recap"]).map(([kind, text]) => recordOf(kind, text));
    const [second] = textsOf(block, "bridges").map((text) => recordOf("note", text));
    const split = splitAt(position);
    return second ? { block, split, answer: second, bridge: first } : { block, split, answer: first };
  });
}
