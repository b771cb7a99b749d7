/** Turns the lines of a SpecStory file into events. It keeps what each client wrapped around the talk, so that goes here. */
import type { SessionEvent } from "../../core/capture/events.ts";
import { typedText as claudeText, PLAN_OPENING, summaryText } from "../claude-code/wording.ts";
import { typedText as codexText } from "../codex/wording.ts";
import { typedText as cursorText } from "../cursor/wording.ts";
import { timeIn } from "../fields.ts";
import { typedText as geminiText } from "../gemini-cli/wording.ts";
import { said } from "../history/recent-talk.ts";
import { Paragraphs } from "../history/text-files.ts";
import { eventsOfCall, exitIn } from "../tool-calls.ts";

export const SPEAKER = /^_\*\*(User|Agent|Assistant)( - sidechain)?(?: \((.*)\))?\*\*_\s*$/;

/** What is no talk: how each such block starts, and what ends it. Older files have calls with no tag around them. */
const ASIDES: [RegExp, RegExp][] = [
  [/^<tool-use\b/, /<\/tool-use>\s*$/],
  [/^<think>/, /<\/think>\s*$/],
  [/^<details>\s*(?:$|<summary>(?:Listed|Searched|Grep|Read|Edit|Thought|Tool))/, /<\/details>\s*$/],
  [/^(?:Tool use: \*\*|Read file: )/, /^---$/],
];

export function timeWithin(text: string): number | undefined {
  const [, day, time, zone = ""] =
    /(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d(?::\d\d)?)(?:\.\d+)?(Z|[+-]\d\d:?\d\d)?/.exec(text) ?? [];
  return timeIn(`${day}T${time}${zone}`, 0) || undefined;
}

export class StoryReader {
  readonly #text = new Paragraphs();
  #speaker: "prompt" | "reply" | undefined;
  #at: number;
  #asideEnd: RegExp | undefined;
  /** Under a heading with a time is one message. Under any other are several, with rules between them. */
  #isOneMessage = false;
  /** The person's next message is the text that their slash command stands for. */
  #expectsExpansion = false;

  constructor(at: number) {
    this.#at = at;
  }

  eventsOn(line: string): SessionEvent[] {
    const [heading, role, isSidechain, about = ""] = SPEAKER.exec(line) ?? [];
    if (heading) {
      const [events, time] = [this.end(), timeWithin(about)];
      this.#speaker = isSidechain ? undefined : role === "User" ? "prompt" : "reply";
      // Times are to the second or the minute, and must still keep the order.
      [this.#at, this.#isOneMessage] = [Math.max(time ?? 0, this.#at + 1), time !== undefined];
      return events;
    }
    const end = this.#speaker === "reply" && !this.#asideEnd && ASIDES.find(([start]) => start.test(line))?.[1];
    const isRule = this.#speaker === "reply" && !this.#asideEnd && !this.#isOneMessage && line === "---";
    const events = end || isRule ? this.end() : [];
    if (end) this.#asideEnd = end;
    if (this.#speaker && !isRule) this.#text.add(line);
    return this.#asideEnd?.test(line) ? [...events, ...this.end()] : events;
  }

  end(): SessionEvent[] {
    const [text, wasAside] = [this.#text.take().replace(/^---\n|(?:^|\n)---$/g, ""), this.#asideEnd !== undefined];
    this.#asideEnd = undefined;
    if (wasAside) return text.startsWith("<think>") ? [] : [{ type: "call", at: this.#at }, ...this.#called(text)];
    if (this.#speaker === "prompt") return this.#typed(text);
    this.#expectsExpansion &&= text === "";
    return said("reply", claudeText(text), this.#at);
  }

  #typed(text: string): SessionEvent[] {
    const isExpansion = this.#expectsExpansion;
    this.#expectsExpansion = text.startsWith("<command-message>");
    if (isExpansion || text.startsWith("Base directory for this skill:")) return [];
    if (text.startsWith("This session is being continued")) return said("summary", summaryText(text), this.#at);
    if (text.startsWith(PLAN_OPENING)) {
      const [plan] = text
        .slice(PLAN_OPENING.length)
        .split("If you need specific details from before exiting plan mode");
      return said("plan", plan, this.#at);
    }
    const typed = geminiText(codexText(claudeText(text)));
    return said(
      "prompt",
      /<user_query>|^<(?:environment_context|user_instructions)>/.test(typed) ? cursorText(typed) : typed,
      this.#at,
    );
  }

  /** A block names its command or file first, as code. The output is in a fence after that. */
  #called(block: string): SessionEvent[] {
    const [, type, name = ""] = /^<tool-use data-tool-type="(\w+)" data-tool-name="([^"]*)"/.exec(block) ?? [];
    const code = /^```(?:ba|z)?sh\n([\s\S]*?)\n```$|`([^`\n]+)`(?:<\/summary>)?$/m.exec(block.slice(0, 20_000));
    const path = /(?:Edit|Write) file: ([^<\n]+)/.exec(block.slice(0, 1000))?.[1] ?? code?.[2];
    const rest = code ? block.slice(code.index + code[0].length) : "";
    const output = /^```\w*\n([\s\S]*)\n```$/m.exec(rest)?.[1] ?? "";
    const exit = exitIn(output, /^(?:Exit code|Process exited with code):? (\d+)/m);
    const sort =
      type === "write"
        ? "edit"
        : type === "shell" && /bash|shell|terminal|exec/i.test(name) && !/output|kill/i.test(name) && "command";
    const input =
      sort === "edit" ? { path: path?.replace(/^\.\//, ""), patch: block } : { command: code?.[1] ?? code?.[2] };
    return sort ? eventsOfCall({ [sort]: sort }, { name: sort, input, output, exit, at: this.#at }) : [];
  }
}
