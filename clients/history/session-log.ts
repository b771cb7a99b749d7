/** For a client that keeps each session as one file of JSON objects. It gives the import's reading and the hooks' too. */
import { stat } from "node:fs/promises";
import type { SessionEvent } from "../../core/capture/events.ts";
import type { LeftOut, RecordedSession, Transcripts } from "../adapter.ts";
import { type Line, objectsIn } from "./json-files.ts";
import { inFolder } from "./session-files.ts";
import { Unread } from "./unread.ts";

/** A file says whose it is within its first lines, if at all. */
const HEAD_LINES = 12;

export type Head = Omit<RecordedSession, "file" | "events">;

export interface LineReader {
  eventsOn(line: Line): SessionEvent[];
  /** What it has held back, when the file ends. */
  end?(): SessionEvent[];
}

export interface LogFormat {
  /** Undefined for a file that is no session of a person's, such as a subagent's. */
  headOf(file: string, lines: readonly Line[]): Head | undefined | Promise<Head | undefined>;
  /** `at` is the time for lines that have none. */
  reader(opened: { id: string; head: readonly Line[]; at: number; unread: Unread }): LineReader;
  /** Whether a line takes earlier ones back, and so means nothing without them. */
  rewinds?(line: Line): boolean;
}

export interface SessionLog extends Transcripts {
  sessionsIn(file: string, leftOut: LeftOut): AsyncIterable<RecordedSession>;
}

export function sessionLog(format: LogFormat): SessionLog {
  async function* read(
    file: string,
    from: number,
    leftOut?: LeftOut,
  ): AsyncGenerator<{ event: SessionEvent; turnStart?: number }> {
    const head = await firstLines(file);
    const session = await format.headOf(file, head);
    if (!session) return;
    using unread = new Unread(file, leftOut);
    const opened = { id: session.id, head, unread, at: (await stat(file)).mtime.getTime() };
    let reader = format.reader(opened);
    let hasPast = from === 0;
    for await (const { line, start } of objectsIn(file, unread, from)) {
      if (!hasPast && format.rewinds?.(line)) {
        for (const event of reader.end?.() ?? []) yield { event: inFolder(session.folder, event) };
        [reader, hasPast] = [await readUpTo(file, start, format.reader(opened)), true];
      }
      for (const event of reader.eventsOn(line))
        yield { event: inFolder(session.folder, event), turnStart: event.type === "prompt" ? start : undefined };
    }
    for (const event of reader.end?.() ?? []) yield { event: inFolder(session.folder, event) };
  }

  async function sessionIn(file: string, leftOut?: LeftOut): Promise<RecordedSession | undefined> {
    const head = await format.headOf(file, await firstLines(file));
    async function* events(): AsyncGenerator<SessionEvent> {
      for await (const { event } of read(file, 0, leftOut)) yield event;
    }
    return head && { ...head, file, events };
  }

  async function* sessionsIn(file: string, leftOut: LeftOut): AsyncGenerator<RecordedSession> {
    const session = await sessionIn(file, leftOut);
    if (session) yield session;
  }

  return { read, sessionIn, sessionsIn };
}

async function firstLines(file: string): Promise<Line[]> {
  const lines: Line[] = [];
  for await (const { line } of objectsIn(file)) if (lines.push(line) === HEAD_LINES) break;
  return lines;
}

async function readUpTo(file: string, end: number, reader: LineReader): Promise<LineReader> {
  for await (const { line, start } of objectsIn(file)) {
    if (start >= end) break;
    reader.eventsOn(line);
  }
  return reader;
}
