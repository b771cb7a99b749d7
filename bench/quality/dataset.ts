import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { MemoryError } from "../../core/errors.ts";
import type { MemoryRecord } from "../../core/model/records.ts";
import type { RecallInput } from "../../core/operations/recall.ts";
import type { Weights } from "../../core/recall/features.ts";

export interface Question {
  readonly query: string;
  readonly type: string;
  /** Whether the weights were chosen with this question in view. */
  readonly tuned: boolean;
  /** The refs, or for a set scored by thread the threads, that hold the answer. */
  readonly evidence: readonly string[];
  readonly answer?: string;
  readonly asOf?: string;
}

/** One store's records, and the questions asked of it. Refs and threads are never indexed. */
export interface Dataset {
  readonly records: readonly MemoryRecord[];
  readonly questions: readonly Question[];
}

export type Result = Pick<MemoryRecord, "content" | "ref" | "thread">;
export type Options = Pick<RecallInput, "k"> &
  Partial<Pick<RecallInput, "budget" | "fast" | "ranking" | "automatic">> & { weights?: Weights };

/** Puts a question to a store that holds one dataset. */
export type Ask = (question: Question, options: Options) => Promise<Result[]>;

export function readData<T>(folder: string, name: string): T {
  const path = join(folder, name);
  if (!existsSync(path)) {
    throw new MemoryError("not_found", `Cannot run the benchmark: ${path} is missing. Name its folder with --data.`);
  }
  const bytes = readFileSync(path);
  return JSON.parse((name.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString());
}
