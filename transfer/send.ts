import type { TransferRecord } from "../core/model/records.ts";
import type { Imported } from "../core/transfer/outcome.ts";
import { isMemory } from "./format.ts";
import type { Position, Problem, Reading } from "./read-parts.ts";

/** A text without vectors has to be embedded, so it weighs more, and batches of them report progress often. */
const BATCH = { records: 500, characters: 4_000_000, toEmbed: 200_000 };
/** While one batch is stored, the next is embedded. */
const IN_FLIGHT = 2;
const KEPT_ERRORS = 1_000;

export interface Report {
  imported: number;
  updated: number;
  skipped: number;
  changes: Imported["changes"];
  /** How many records failed. `errors` describes the first thousand. */
  failed: number;
  errors: Problem[];
}

type Batch = (Position & { readonly record: TransferRecord })[];

/** The share of a full batch that a record takes. */
function weightOf(record: TransferRecord): number {
  if (record.type === "history") return JSON.stringify(record).length / BATCH.characters;
  if (!isMemory(record)) return 1 / BATCH.records;
  const text = typeof record.content === "string" ? record.content.length : 0;
  const whole = record.history?.length ? JSON.stringify(record).length : text;
  return Math.max(
    1 / BATCH.records,
    whole / BATCH.characters,
    text / (record.vectors ? BATCH.characters / 4 : BATCH.toEmbed),
  );
}

/** The report of an import that has so far met only these problems. */
export function reportOf(problems: readonly Problem[]): Report {
  return {
    imported: 0,
    updated: 0,
    skipped: 0,
    changes: [],
    failed: problems.length,
    errors: problems.slice(0, KEPT_ERRORS),
  };
}

function byPosition({ file: a = "", line }: Position, { file: b = "", line: other }: Position): number {
  return a === b ? line - other : a < b ? -1 : 1;
}

function addProblem(report: Report, problem: Problem): void {
  if (++report.failed <= KEPT_ERRORS) report.errors.push(problem);
}

/**
 * Sends records to the `import` operation, in order and in bounded batches, and adds what became of them to `report`,
 * which therefore is true even when this rejects. `onProgress` hears how many more memories are done.
 */
export async function sendRecords(
  readings: AsyncIterable<Reading>,
  send: (records: TransferRecord[]) => Promise<Imported>,
  report: Report,
  onProgress: (memories: number) => void,
): Promise<void> {
  const sendBatch = async (batch: Batch): Promise<void> => {
    const records = batch.map(({ record }) => record);
    const { imported, updated, skipped, changes, errors } = await send(records);
    report.imported += imported;
    report.updated += updated;
    report.skipped += skipped;
    report.changes.push(...changes);
    for (const { index, message } of errors) {
      const { file, line } = batch[index];
      addProblem(report, { file, line, message: `line ${line}: ${message}` });
    }
    onProgress(records.filter(isMemory).length);
  };

  const flying: Promise<void>[] = [];
  let batch: Batch = [];
  let weight = 0;
  const launch = async (): Promise<void> => {
    if (flying.length >= IN_FLIGHT) await flying.shift();
    const sent = sendBatch(batch);
    // It is awaited in its turn; until then its failure must not count as unhandled.
    sent.catch(() => {});
    flying.push(sent);
    [batch, weight] = [[], 0];
  };

  try {
    for await (const reading of readings) {
      if ("message" in reading) addProblem(report, reading);
      else if ("skipped" in reading) report.skipped++;
      else {
        batch.push(reading);
        weight += weightOf(reading.record);
        if (weight >= 1) await launch();
      }
    }
    if (batch.length > 0) await launch();
    await Promise.all(flying);
  } finally {
    await Promise.allSettled(flying);
    report.errors.sort(byPosition);
  }
}
