/**
 * aider appends every chat in a repository to one Markdown file. It ends its own lines (`> `) and the person's (`#### `)
 * with two spaces, which tells them from a quotation or a heading of the model's.
 */
import { dirname, join } from "node:path";
import { isSaid, type SessionEvent } from "../../core/capture/events.ts";
import { sha256 } from "../../core/hashes.ts";
import type { History, LeftOut, RecordedSession } from "../adapter.ts";
import { timeIn } from "../fields.ts";
import { describeFile } from "../files.ts";
import { said } from "../history/recent-talk.ts";
import { projectRoot, readerOf } from "../history/session-files.ts";
import { Paragraphs, textLinesIn } from "../history/text-files.ts";
import { Unread } from "../history/unread.ts";

const FILE = ".aider.chat.history.md";
const STARTED = /^# aider chat started at (\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d)\s*$/m;
/** One of its questions, which it answered itself as it was told to for all. */
const ANSWERED = /\(Y\)es\/\(N\)o.*\]: \w+\s*$/;
/** A long chat is handed on in stretches of this many events. */
const STRETCH = 2000;

/** A file's name and a fenced edit are the work itself, not talk. */
const EDIT_BLOCK = /^(?:\S+\n)?(`{3,})\w*\n(?:\S+\n)?<{5,9} SEARCH\n[\s\S]*?(?:^>{5,9} REPLACE\n\1$|(?![\s\S]))/gm;

class Chat {
  readonly events: SessionEvent[] = [];
  readonly started: number;
  readonly #text = new Paragraphs();
  #speaker: "prompt" | "reply" | "aider" = "aider";
  #at: number;
  /** An editor may have trimmed the lines' ends, and then every line with a mark counts. */
  #marksEnds = false;
  #isInOwnLine = false;
  /** All that comes before the first request is aider's own, with a mark or without. */
  #hasBegun = false;

  constructor(started: number) {
    this.started = started;
    this.#at = started;
  }

  add(line: string): void {
    const [mark, isEnded] = [/^(?:####|>)(?: |$)/.exec(line)?.[0].trim(), line.endsWith("  ")];
    if (mark === "####" && ANSWERED.test(line)) this.#turnTo("aider");
    else if (mark === "####" && (isEnded || !this.#marksEnds)) {
      this.#turnTo("prompt");
      this.#text.add(line.slice(5).trimEnd());
    } else if (mark === ">" && (isEnded || !this.#marksEnds || this.#speaker !== "reply")) {
      this.#turnTo("aider");
      this.#isInOwnLine = this.#marksEnds && !isEnded;
      this.#done(line.slice(2).trim());
    } else if (this.#isInOwnLine) this.#isInOwnLine = !isEnded;
    else if (line.trim() !== "" || this.#speaker === "reply") {
      this.#turnTo("reply");
      this.#text.add(line);
    } else this.#turnTo("aider");
    this.#marksEnds ||= mark !== undefined && isEnded;
  }

  end(): SessionEvent[] {
    this.#turnTo("aider");
    return this.events;
  }

  /** Only a chat's start has a time, so each message is put a second after the last. */
  #turnTo(speaker: "prompt" | "reply" | "aider"): void {
    if (speaker === this.#speaker) return;
    const [type, text] = [this.#speaker, this.#text.take()];
    [this.#speaker, this.#isInOwnLine] = [speaker, false];
    this.#hasBegun ||= type === "prompt";
    if (type === "aider" || !this.#hasBegun) return;
    const typed = text.replace(/^\/(?:ask|code|architect)\s+|^(?:\/[\w-]+(?:\s[\s\S]*)?|![\s\S]*|<blank>)$/, "");
    const [message] = said(
      type,
      type === "prompt" ? typed : text.replace(EDIT_BLOCK, "").replace(/\n{3,}/g, "\n\n"),
      this.#at,
    );
    const last = this.events.at(-1);
    // `/ask` writes its question a second time.
    if (message && !(type === "prompt" && last?.type === "prompt" && last.text === message.text))
      this.events.push(message);
    this.#at += message ? 1000 : 0;
  }

  /** aider reports after the reply. That is the turn's last word all the same, so this goes before it. */
  #done(report: string): void {
    const [path, commit] = [/^Applied edit to (.+)/.exec(report)?.[1], /^Commit ([0-9a-f]{7,12} .+)/.exec(report)?.[1]];
    const place = this.events.length - Number(this.events.at(-1)?.type === "reply");
    if (path) this.events.splice(place, 0, { type: "edit", path, at: this.#at });
    const output = `[aider ${commit?.replace(" ", "] ")}`;
    if (commit)
      this.events.splice(place, 0, { type: "command", command: "git commit", output, failed: false, at: this.#at });
  }
}

async function* chatsIn(file: string, leftOut: LeftOut, since: number): AsyncGenerator<RecordedSession> {
  using unread = new Unread(file, leftOut);
  const folder = dirname(file);
  let name: string | undefined;
  let chat = new Chat(timeIn((await describeFile(file))?.changedAt, 0));
  let id: string | undefined;
  const sessionOf = (events: SessionEvent[]): RecordedSession[] => {
    const first = events.filter(isSaid).find(({ type }) => type === "prompt");
    // The file may be moved or copied, so a chat is known by its start and its first request.
    id ??= first && `aider-${name ?? "undated"}-${sha256(first.text).slice(0, 6)}`;
    return id ? [{ id, file, folder, events: () => events }] : [];
  };
  for await (const line of textLinesIn(file, unread)) {
    const [, day, time] = STARTED.exec(line) ?? [];
    if (day) {
      const started = timeIn(`${day}T${time}`, chat.started);
      if (started > since || chat.started > since) yield* sessionOf(chat.end());
      [chat, name, id] = [new Chat(started), `${day}T${time.replaceAll(":", "")}`, undefined];
    } else if (name || file.endsWith(FILE)) chat.add(line);
    if (chat.events.length > STRETCH) yield* sessionOf(chat.events.splice(0, STRETCH));
  }
  yield* sessionOf(chat.end());
}

export const history: History = {
  folders: (project) => [join(projectRoot(project), FILE)],
  inProject: true,
  recognises: ({ start }) => STARTED.exec(start.trimStart())?.index === 0,
  read: readerOf({
    files: /\.aider\.chat\.history\.md$/,
    within: [],
    passOver: [".git"],
    depth: 3,
    sessionsIn: chatsIn,
  }),
};
