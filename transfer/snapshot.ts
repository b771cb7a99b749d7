import { createHash } from "node:crypto";
import { MemoryError } from "../core/errors.ts";
import type { TransferRecord } from "../core/model/records.ts";
import { pagesOf } from "../core/queue.ts";
import { type Line, readLines } from "../platform/lines.ts";
import { fileSource, gunzipped } from "./input/source.ts";
import { SNAPSHOT_FORMAT, TOO_LONG } from "./limits.ts";

const VERSION = 2;
/** Format 1 put no bound on a line, so its snapshots are read up to what a string can hold. */
export const FORMAT_ONE_LINE = 1_000_000_000;
const LONG_LINE = 8_000_000;

/** Whose memories a snapshot holds, and anything else that its writer wants to note. */
export type SnapshotHeader = { readonly user?: string; readonly all_users?: boolean } & Record<string, unknown>;

/** A snapshot's lines, each with its line end: the header, the records, then their count and a checksum of all before. */
export async function* writeSnapshot(
  records: AsyncIterable<TransferRecord> | Iterable<TransferRecord>,
  header: SnapshotHeader,
): AsyncGenerator<string> {
  const hash = createHash("sha256");
  const hashed = (value: object): string => {
    const line = `${JSON.stringify(value)}\n`;
    hash.update(line);
    return line;
  };
  let count = 0;
  yield hashed({ format: SNAPSHOT_FORMAT, version: VERSION, ...header });
  for await (const record of records) {
    yield hashed(record);
    count++;
  }
  yield `${JSON.stringify({ type: "end", count, sha256: hash.digest("hex") })}\n`;
}

function damaged(cause: string): MemoryError {
  const way = "Export or copy it again, or delete its first line to import what is there unchecked.";
  return new MemoryError("refused", `the snapshot ${cause}. ${way}`);
}

function objectOn({ line, text }: Line): Record<string, unknown> {
  if (text === null) throw new MemoryError("too_large", `line ${line} ${TOO_LONG}.`);
  try {
    const value = JSON.parse(text);
    if (value && typeof value === "object") return value;
  } catch {
    // Reported below, like any other line that holds no record.
  }
  throw damaged(`is cut off or damaged at line ${line}`);
}

function checkHeader(header: Record<string, unknown>): SnapshotHeader {
  const { format, version } = header;
  if (format !== SNAPSHOT_FORMAT || typeof version !== "number") {
    throw new MemoryError("refused", "it does not start with a snapshot's header. Leave out --format.");
  }
  if (version > VERSION) {
    const cause = `it is a version ${version} snapshot, and this release reads up to version ${VERSION}`;
    throw new MemoryError("mismatch", `${cause}. Upgrade memory, then import it.`);
  }
  return header;
}

/** Format 1 wrote all of a history on its memory's line. It goes on in records that are each small enough to store. */
export function* inParts(
  record: TransferRecord,
  characters: number,
): Generator<{ record: TransferRecord; characters: number }> {
  if (characters < LONG_LINE || !("history" in record) || !Array.isArray(record.history) || !record.uid) {
    return yield { record, characters };
  }
  const { history, uid, owner } = record;
  const ends = history.length > 2 ? [history[0], history[history.length - 1]] : history;
  yield { record: { ...record, history: ends }, characters: LONG_LINE };
  for (const revisions of pagesOf(history.slice(1, -1), 4)) {
    yield { record: { type: "history", owner, uid, revisions }, characters: JSON.stringify(revisions).length };
  }
}

/**
 * A snapshot's records. Damage may show only at the last line, so read it through once before acting on any.
 * Line ends and empty lines are outside the checksum, as copying between systems changes them.
 */
export async function* readSnapshot(
  lines: AsyncIterable<Line>,
): AsyncGenerator<{ line: number; record: TransferRecord; characters: number; header: SnapshotHeader }> {
  const hash = createHash("sha256");
  let header: SnapshotHeader | undefined;
  let count = 0;
  let ended = false;
  for await (const { line, text } of lines) {
    if (text?.trim() === "") continue;
    if (ended) throw damaged(`goes on after its checksum, at line ${line}`);
    const value = objectOn({ line, text });
    if (header && value.type === "end") {
      if (value.count !== count)
        throw damaged(`was altered: it holds ${count} records, not ${JSON.stringify(value.count)}`);
      if (value.sha256 !== hash.digest("hex")) throw damaged("was altered: its checksum does not match");
      ended = true;
      continue;
    }
    hash.update(`${text}\n`);
    if (header) {
      count++;
      for (const part of inParts(value as TransferRecord, text?.length ?? 0)) yield { line, ...part, header };
    } else header = checkHeader(value);
  }
  if (!ended) throw damaged(`is cut off after ${count} records`);
}

/** The records of a snapshot file, plain or gzipped, each with its length. Damage throws, perhaps only after the last. */
export async function* readSnapshotFile(path: string): AsyncGenerator<{ record: TransferRecord; characters: number }> {
  const source = await gunzipped(await fileSource(path));
  async function* text(): AsyncGenerator<string> {
    const decoder = new TextDecoder();
    for await (const chunk of source.bytes()) yield decoder.decode(chunk, { stream: true });
  }
  yield* readSnapshot(readLines(text(), FORMAT_ONE_LINE));
}
