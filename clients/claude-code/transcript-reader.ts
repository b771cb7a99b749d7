/** Turns the lines of a Claude Code transcript into events. The format is its own and may change, so no field is relied on. */
import type { Said, SessionEvent } from "../../core/capture/events.ts";
import { LIMITS } from "../../core/model/limits.ts";
import { listIn, objectIn, textIn, timeIn, wordsIn } from "../fields.ts";
import { eventsOfTool, type ToolCall } from "./tools.ts";
import { summaryText, typedText } from "./wording.ts";

export type Line = Record<string, unknown>;

export function branchOn({ gitBranch }: Line): string | undefined {
  return gitBranch === "HEAD" ? undefined : textIn(gitBranch)?.slice(0, LIMITS.nameLength);
}

function isFromPerson({ isMeta, promptSource, origin, toolUseResult }: Line): boolean {
  return (
    !isMeta &&
    promptSource !== "system" &&
    (objectIn(origin).kind ?? "human") === "human" &&
    toolUseResult === undefined
  );
}

export class TranscriptReader {
  /** The time of the last line that had one. */
  #at: number;
  /** Calls that wait for their results. */
  readonly #calls = new Map<unknown, ToolCall>();
  /** What was typed while the model worked, and has not been sent yet. */
  readonly #queued: string[] = [];
  /** What has left that queue since the model last spoke, and whether a tool's result came in that time. */
  #unqueued: Said[] = [];
  #hadResult = false;

  constructor(fallbackTime: number) {
    this.#at = fallbackTime;
  }

  eventsOn(line: Line): SessionEvent[] {
    if (line.isSidechain) return [];
    this.#at = timeIn(line.timestamp, this.#at);
    const branch = branchOn(line);
    return this.#read(line).map((event) => ({ ...event, branch }));
  }

  #read(line: Line): SessionEvent[] {
    const { content, model } = objectIn(line.message);
    const attachment = objectIn(line.attachment);
    const about = { at: this.#at, id: textIn(objectIn(line.forkedFrom).messageUuid, line.uuid) };
    const said = (type: Said["type"], text: string): Said[] => (text === "" ? [] : [{ type, text, ...about }]);
    if (line.type === "queue-operation") return this.#queue(line);
    if (line.type === "assistant") {
      if (line.isApiErrorMessage || model === "<synthetic>") return [];
      const calls = listIn(content).filter(({ type }) => type === "tool_use");
      for (const { id, name, input } of calls)
        this.#calls.set(id, { id: textIn(id), name, input: objectIn(input), at: this.#at });
      return [
        ...this.#delivered(),
        ...said("reply", typedText(wordsIn(content))),
        ...calls.slice(0, 1).map(() => ({ type: "call" as const, at: this.#at })),
      ];
    }
    if (
      attachment.type === "queued_command" &&
      (attachment.commandMode ?? "prompt") === "prompt" &&
      isFromPerson(attachment)
    ) {
      return said("prompt", typedText(wordsIn(attachment.prompt)));
    }
    if (line.type !== "user") return [];
    const results = listIn(content).filter(({ type }) => type === "tool_result");
    if (results.length > 0) return results.flatMap((result) => this.#result(result));
    if (line.isCompactSummary) return said("summary", summaryText(wordsIn(content)));
    if (!isFromPerson(line)) return [];
    [this.#unqueued, this.#hadResult] = [[], false];
    return textIn(line.planContent)
      ? said("plan", textIn(line.planContent) ?? "")
      : said("prompt", typedText(wordsIn(content)));
  }

  #result({ tool_use_id, content, is_error }: Line): SessionEvent[] {
    const call = this.#calls.get(tool_use_id);
    this.#calls.delete(tool_use_id);
    this.#hadResult = true;
    return call ? eventsOfTool({ ...call, at: this.#at }, { output: wordsIn(content), failed: is_error === true }) : [];
  }

  /** `dequeue` is followed by a line of the person's, and `popAll` gives the queue back to their editor. */
  #queue({ operation, content }: Line): [] {
    if (operation === "enqueue") this.#queued.push(wordsIn(content));
    if (operation === "popAll") this.#queued.length = 0;
    if (operation !== "dequeue" && operation !== "remove") return [];
    const [removed = ""] = this.#queued.splice(Math.max(0, this.#queued.indexOf(wordsIn(content))), 1);
    const text = typedText(removed);
    if (operation === "remove" && text !== "") this.#unqueued.push({ type: "prompt", text, at: this.#at });
    return [];
  }

  /** A message reaches the model in mid-turn only beside a tool's result. One that was removed at any other time was withdrawn. */
  #delivered(): Said[] {
    const delivered = this.#hadResult ? this.#unqueued : [];
    [this.#unqueued, this.#hadResult] = [[], false];
    return delivered;
  }
}
