import { stat } from "node:fs/promises";
import { basename } from "node:path";
import { isSaid, type Rewound, type SessionEvent } from "../../core/capture/events.ts";
import { LIMITS } from "../../core/model/limits.ts";
import { linesOfFile } from "../../platform/file-lines.ts";
import type { LeftOut, RecordedSession } from "../adapter.ts";
import { parsedIn, textIn } from "../fields.ts";
import { jsonLinesIn } from "../history/json-files.ts";
import { Unread } from "../history/unread.ts";
import { branchOn, type Line, TranscriptReader } from "./transcript-reader.ts";
import { isScripted, PLAN_OPENING } from "./wording.ts";

/** A transcript says whose it is within its first lines, if at all. */
const HEAD_LINES = 200;
/** In messages. */
const FALSE_START = 4;
const UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

export async function* readTranscript(
  path: string,
  from = 0,
  leftOut?: LeftOut,
): AsyncGenerator<{ event: SessionEvent; turnStart?: number }> {
  const reader = new TranscriptReader((await stat(path)).mtime.getTime());
  /** The uuids of the lines since the last prompt. The next one follows one of them, unless the person went back. */
  let turn: Set<unknown> | undefined;
  let isChained = false;
  using unread = new Unread(path, leftOut);
  for await (const { line, start } of jsonLinesIn(path, unread, from)) {
    const events = reader.eventsOn(line);
    const startsTurn =
      line.type === "user" &&
      events.some(({ type }) => type === "prompt" || type === "plan") &&
      line.toolUseResult === undefined;
    const parent = line.parentUuid;
    if (startsTurn && turn && (parent === null ? isChained : parent !== undefined && !turn.has(parent))) {
      const withdrawn = await abandonedAfter(path, parent, start);
      if (withdrawn.length > 0 && (parent !== null || isFalseStart(withdrawn, events)))
        yield { event: { type: "rewind", withdrawn, at: events[0].at } };
    }
    if (startsTurn) turn = new Set();
    turn?.add(line.uuid);
    isChained ||= typeof parent === "string";
    for (const event of events) yield { event, turnStart: startsTurn && event === events[0] ? start : undefined };
  }
}

/**
 * A prompt has no parent when the person went back to the very start, but also after some resumes, and when a plan is
 * carried out in a cleared context. So only a first turn that had hardly begun is taken to be withdrawn.
 */
function isFalseStart(earlier: Rewound["withdrawn"], [next]: readonly SessionEvent[]): boolean {
  const isOneShortTurn = earlier.length <= FALSE_START && earlier.slice(1).every(({ type }) => type === "reply");
  return isOneShortTurn && next.type === "prompt" && !next.text.startsWith(PLAN_OPENING);
}

/** The messages that lie between a prompt's parent and the prompt, from the first other prompt among them on. */
async function abandonedAfter(path: string, parent: unknown, end: number): Promise<Rewound["withdrawn"]> {
  const reader = new TranscriptReader(0);
  const events: SessionEvent[] = [];
  let isPast = parent === null;
  for await (const { text, start } of linesOfFile(path)) {
    if (start >= end) break;
    const line: Line | undefined = isPast || text.includes(String(parent)) ? parsedIn(text.trimStart()) : undefined;
    if (line && isPast) events.push(...reader.eventsOn(line).filter((event) => event.type === "call" || isSaid(event)));
    isPast ||= line?.uuid === parent;
  }
  const abandoned = events.slice(
    Math.max(
      0,
      events.findIndex(({ type }) => type === "prompt"),
    ),
  );
  if (abandoned[0]?.type !== "prompt") return [];
  return abandoned.flatMap((event, at) =>
    isSaid(event) ? [{ ...event, interim: abandoned[at + 1]?.type === "call" }] : [],
  );
}

/** A session belongs to the folder that it started in. */
export async function sessionIn(file: string, leftOut?: LeftOut): Promise<RecordedSession> {
  let [first, count]: [Line, number] = [{}, 0];
  for await (const { text } of linesOfFile(file)) {
    first = { ...parsedIn(text.trimStart()), ...first };
    if (first.cwd !== undefined || ++count === HEAD_LINES) break;
  }
  const name = basename(file, ".jsonl");
  return {
    id: (UUID.test(name) ? name : (textIn(first.sessionId) ?? name)).slice(0, LIMITS.nameLength),
    scripted: isScripted(first.entrypoint),
    file,
    folder: textIn(first.cwd),
    branch: branchOn(first),
    async *events() {
      for await (const { event } of readTranscript(file, 0, leftOut)) yield event;
    },
  };
}
