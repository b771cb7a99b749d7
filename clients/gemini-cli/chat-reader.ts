/** Turns the lines of a Gemini CLI chat into events. A message is written again, under its id, each time that it grows. */
import type { SessionEvent } from "../../core/capture/events.ts";
import { labelIn, listIn, objectIn, textIn, timeIn, wordsIn } from "../fields.ts";
import type { Line } from "../history/json-files.ts";
import { RecentTalk, said } from "../history/recent-talk.ts";
import type { LineReader } from "../history/session-log.ts";
import type { Unread } from "../history/unread.ts";
import { eventsOfTool, typedText } from "./wording.ts";

export class ChatReader implements LineReader {
  readonly #unread: Unread;
  readonly #talk = new RecentTalk();
  /** The ids of the messages and calls that have been given. */
  readonly #given = new Set<unknown>();
  /** The model's last message, which may still grow. */
  #growing: Line | undefined;
  #at: number;

  constructor(at: number, unread: Unread) {
    this.#at = at;
    this.#unread = unread;
  }

  eventsOn(line: Line): SessionEvent[] {
    if ("$rewindTo" in line) return [...this.end(), ...this.#talk.backTo(line.$rewindTo, this.#at)];
    // After a compression this lists the messages that remain. Those that it drops were still said.
    if ("$set" in line) return listIn(objectIn(line.$set).messages).flatMap((message) => this.eventsOn(message));
    if ("$patch" in line || "sessionId" in line) return [];
    if (line.type !== "user" && line.type !== "gemini") {
      if (!/^(?:info|error|warning)$/.test(labelIn(line.type))) this.#unread.unknown(line.type ?? Object.keys(line)[0]);
      return [];
    }
    const before = line.id !== undefined && line.id === this.#growing?.id ? [] : this.end();
    this.#growing = line;
    return line.type === "user" ? [...before, ...this.end()] : before;
  }

  end(): SessionEvent[] {
    const message = this.#growing;
    this.#growing = undefined;
    if (!message) return [];
    this.#at = timeIn(message.timestamp, this.#at);
    const text = typedText(wordsIn(message.displayContent ?? message.content));
    const isNew = text !== "" && this.#isNew(message.id);
    return this.#talk.note([
      ...(isNew ? said(message.type === "user" ? "prompt" : "reply", text, this.#at, textIn(message.id)) : []),
      ...listIn(message.toolCalls).flatMap((call) => this.#called(call)),
    ]);
  }

  #called({ id, name, args, result, status, timestamp }: Line): SessionEvent[] {
    const at = timeIn(timestamp, this.#at);
    const hasEnded = (status === "success" || status === "error") && this.#isNew(id);
    const { output, error } = objectIn(objectIn(listIn(result)[0]?.functionResponse).response);
    const call = {
      name,
      input: args,
      output: textIn(output, error, result),
      failed: status === "error",
      id: textIn(id),
      at,
    };
    return [{ type: "call", at }, ...(hasEnded ? eventsOfTool(call) : [])];
  }

  #isNew(id: unknown): boolean {
    if (id !== undefined && this.#given.has(id)) return false;
    this.#given.add(id);
    return true;
  }
}
