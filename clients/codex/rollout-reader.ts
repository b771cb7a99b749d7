/**
 * Turns the lines of a Codex rollout into events. Most things are there twice: as a `response_item`, which the model saw,
 * and as an `event_msg`, which the person did. Versions differ in which they write and in what order, so both are read.
 */
import type { Said, SessionEvent } from "../../core/capture/events.ts";
import { labelIn, objectIn, parsedIn, textIn, timeIn, wordsIn } from "../fields.ts";
import type { Line } from "../history/json-files.ts";
import { RecentTalk, said } from "../history/recent-talk.ts";
import type { LineReader } from "../history/session-log.ts";
import type { Unread } from "../history/unread.ts";
import { type EndedCall, eventsOfCall, exitIn } from "../tool-calls.ts";
import { TOOLS, typedText } from "./wording.ts";

/** What Codex says to the model in the person's name. */
const UNSPOKEN =
  /^\s*(?:# AGENTS\.md instructions|<\/?[a-z_ ]+(?: name=[^>]*)?>|Warning: apply_patch|Another language model started)/;
const SUMMARY_OPENING = /^Another language model started[^\n]*\n/;
const SILENT_LINES = /^(?:session_meta|turn_context|world_state|token_usage\w*|inter_agent_\w+|retained_\w+)$/;
const SILENT_ITEMS = /^(?:reasoning|ghost_snapshot|compaction\w*|agent_message|\w+_(?:call|output))$/;
const NOT_RUN =
  /^(?:aborted|unsupported call|failed to parse|\w+ (?:command )?(?:rejected|failed:)|apply_patch verification failed)/;

export class RolloutReader implements LineReader {
  readonly #family: string | undefined;
  readonly #unread: Unread;
  readonly #talk = new RecentTalk();
  /** Calls that wait for their results, and this turn's that have had them. */
  readonly #calls = new Map<unknown, Pick<EndedCall, "name" | "input">>();
  readonly #ended = new Set<unknown>();
  #at: number;
  #lastReply = "";
  /** What the model saw in the person's name counts only in a file that does not show what was typed. */
  #showsPrompts = false;
  #unconfirmed: Said[] = [];

  /** `family` is the first session of those that were forked from each other. */
  constructor(family: string | undefined, at: number, unread: Unread) {
    this.#family = family;
    this.#at = at;
    this.#unread = unread;
  }

  eventsOn(line: Line): SessionEvent[] {
    this.#at = timeIn(line.timestamp, this.#at);
    const payload = objectIn(line.payload);
    if (payload.type === "thread_rolled_back")
      return [...this.end(), ...this.#talk.backByTurns(Number(payload.num_turns), this.#at)];
    const events = this.#read(line, payload);
    return events.length === 0 ? [] : [...this.end(), ...this.#talk.note(events)];
  }

  end(): SessionEvent[] {
    return this.#talk.note(this.#unconfirmed.splice(0));
  }

  #read(line: Line, payload: Line): SessionEvent[] {
    const { type } = line;
    if (type === "event_msg") return this.#shown(payload.type === "item_completed" ? objectIn(payload.item) : payload);
    if (type === "response_item") return this.#seen(payload);
    if (type === "compacted") return this.#said("summary", textIn(payload.message)?.replace(SUMMARY_OPENING, ""));
    if (type === undefined || SILENT_LINES.test(labelIn(type))) return [];
    return this.#seen(line);
  }

  #shown(item: Line): SessionEvent[] {
    const text = textIn(item.message, item.text) ?? wordsIn(item.content);
    const id = item.call_id ?? item.id;
    switch (item.type) {
      case "user_message":
      case "UserMessage":
        [this.#showsPrompts, this.#unconfirmed] = [true, []];
        return /^(?:environment_context|user_instructions)$/.test(labelIn(item.kind)) ? [] : this.#prompt(text);
      case "agent_message":
      case "AgentMessage":
        return this.#reply(text);
      case "exec_command_end":
      case "CommandExecution": {
        const output = textIn(item.aggregated_output) ?? wordsIn([item.stdout, item.stderr]);
        const input = this.#calls.get(id)?.input ?? { command: item.command };
        const hasRun = item.status !== "declined" && item.source !== "user_shell";
        return hasRun ? this.#end(id, { name: "shell", input, output, exit: item.exit_code }) : [];
      }
      case "patch_apply_end":
      case "FileChange": {
        const failed = item.success === false || (item.status ?? "completed") !== "completed";
        return this.#end(id, { name: "apply_patch", input: { files: Object.keys(objectIn(item.changes)) }, failed });
      }
      default:
        return [];
    }
  }

  #seen(item: Line): SessionEvent[] {
    switch (item.type) {
      case "message": {
        if (item.role === "assistant") return this.#reply(wordsIn(item.content));
        const parts = [item.content]
          .flat()
          .map(wordsIn)
          .filter((part) => !UNSPOKEN.test(part));
        if (item.role === "user" && !this.#showsPrompts) this.#unconfirmed.push(...this.#prompt(parts.join("\n")));
        return [];
      }
      case "function_call":
      case "custom_tool_call":
      case "local_shell_call":
        this.#calls.set(item.call_id, {
          name: item.name ?? "shell",
          input: item.arguments ?? item.input ?? item.action,
        });
        return [{ type: "call", at: this.#at }];
      case "function_call_output":
      case "custom_tool_call_output": {
        const [call, result] = [this.#calls.get(item.call_id), resultIn(wordsIn(item.output))];
        return call && result ? this.#end(item.call_id, { ...call, ...result }) : [];
      }
      default:
        if (!SILENT_ITEMS.test(labelIn(item.type))) this.#unread.unknown(item.type);
        return [];
    }
  }

  #end(id: unknown, call: Omit<EndedCall, "at">): SessionEvent[] {
    if (id !== undefined && this.#ended.has(id)) return [];
    this.#ended.add(id);
    this.#calls.delete(id);
    return eventsOfCall(TOOLS, { ...call, id: textIn(id), at: this.#at });
  }

  #prompt(text: string): Said[] {
    this.#lastReply = "";
    this.#ended.clear();
    this.#calls.clear();
    return this.#said("prompt", typedText(text));
  }

  #reply(text: string): Said[] {
    if (text === this.#lastReply) return [];
    this.#lastReply = text;
    return this.#said("reply", text);
  }

  #said(type: Said["type"], text: string | undefined): Said[] {
    return said(type, text, this.#at, this.#family && `${this.#family} ${text}`);
  }
}

/** Undefined for a call that never ran, or still does. */
function resultIn(text: string): Pick<EndedCall, "output" | "exit"> | undefined {
  const { output, metadata } = (text.startsWith('{"output"') && parsedIn(text)) || {};
  if (typeof output === "string") return { output, exit: objectIn(metadata).exit_code };
  const bodyAt = text.indexOf("Output:\n");
  const heading = text.slice(0, bodyAt < 0 ? 200 : bodyAt);
  if (NOT_RUN.test(heading) || heading.includes("Process running")) return undefined;
  const exit = exitIn(heading, /^(?:Process exited with code|Exit code:) (-?\d+)/m);
  return { output: bodyAt < 0 ? text : text.slice(bodyAt + "Output:\n".length), exit };
}
