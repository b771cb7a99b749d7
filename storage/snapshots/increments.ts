/**
 * The file of the records that changed after a snapshot's base. It is appended to in blocks. Each ends with a line that
 * gives the checksum and the name of every record in it, so a damaged line is noticed, and can be named.
 */

import { appendFileSync, createReadStream, existsSync, statSync, truncateSync } from "node:fs";
import { crc32 } from "node:zlib";
import type { TransferRecord } from "../../core/model/records.ts";
import { readLines } from "../../platform/lines.ts";
import { inParts } from "../../transfer/snapshot.ts";

/** How much of the file was completely written. What lies beyond was cut short, and its records are written again. */
export interface Extent {
  bytes: number;
  blocks: number;
}

/** A record, or the description of something that cannot be read. */
export type Salvaged = { record: TransferRecord; characters: number } | { lost: string };

interface Check {
  type: "check";
  records: [checksum: number, name: string][];
}

interface Held {
  number: number;
  text: string;
}

/** Format 1 wrote no checks, so its lines are not held back for one beyond this. A block of ours is far smaller. */
const MOST_HELD_LINES = 100_000;

export function appendBlock(path: string, { bytes, blocks }: Extent, records: readonly TransferRecord[]): Extent {
  const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  if (size > bytes) truncateSync(path, bytes);
  const lines = records.map((record) => JSON.stringify(record));
  const check: Check = { type: "check", records: lines.map((line, at) => [crc32(line), nameOf(records[at])]) };
  const block = `${[...lines, JSON.stringify(check)].join("\n")}\n`;
  appendFileSync(path, block, { mode: 0o600, flush: true });
  return { bytes: Math.min(size, bytes) + Buffer.byteLength(block), blocks: blocks + 1 };
}

export async function* readIncrements(path: string, written: Extent | undefined): AsyncGenerator<Salvaged> {
  let held: Held[] = [];
  let blocks = 0;
  const lines = readLines(existsSync(path) ? createReadStream(path, "utf8") : []);
  for await (const read of lines) {
    const [number, text] = [read.line, read.text ?? ""];
    const check = text.startsWith('{"type":"check"') ? parsed<Check>(text) : undefined;
    if (Array.isArray(check?.records)) {
      yield* checked(held, check, number);
      blocks++;
      held = [];
    } else if (text !== "" && held.push({ number, text }) === MOST_HELD_LINES) {
      yield* unchecked(held.splice(0));
    }
  }
  const missing = (written?.blocks ?? 0) - blocks;
  yield* unchecked(held).filter((each) => "record" in each || !written || missing > 0);
  if (written && (statSync(path, { throwIfNoEntry: false })?.size ?? 0) < written.bytes && missing > 0) {
    yield { lost: `the last ${missing} of its ${written.blocks} groups of changes, as the file is cut off` };
  }
}

function* checked(lines: readonly Held[], { records }: Check, number: number): Generator<Salvaged> {
  const checksums = lines.map(({ text }) => crc32(text));
  const [found, listed] = [new Set(checksums), new Set(records.map(([checksum]) => checksum))];
  const lost = records.flatMap(([checksum, name], at) =>
    found.has(checksum) ? [] : [{ lost: `${name} (line ${Math.max(1, number - records.length + at)})` }],
  );
  // With nothing missing, lines that are not listed are an earlier block's, whose own check was damaged.
  yield* unchecked(lines.filter((_, at) => lost.length === 0 || listed.has(checksums[at])));
  yield* lost;
}

function unchecked(lines: readonly Held[]): Salvaged[] {
  return lines.flatMap(({ number, text }): Salvaged[] => {
    const record = parsed<TransferRecord>(text);
    return record ? [...inParts(record, text.length)] : [{ lost: `line ${number}, which is damaged` }];
  });
}

export function nameOf(record: TransferRecord): string {
  return "content" in record
    ? `a change to memory #${record.id} of ${record.owner}`
    : `a record of type ${record.type}`;
}

function parsed<T>(line: string): T | undefined {
  try {
    const value = JSON.parse(line);
    return typeof value === "object" && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}
