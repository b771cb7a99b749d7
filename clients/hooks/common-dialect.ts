/** The shapes of hook settings and answers that Claude Code brought in, and that other clients have taken over. */
import type { SessionEvent } from "../../core/capture/events.ts";
import type { HookAnswer } from "../../core/injection/hook.ts";
import type { HookEvent } from "../../core/injection/hook-events.ts";
import type { Handler, Hooks } from "../adapter.ts";
import { textIn } from "../fields.ts";
import type { Table } from "../setup/formats/format.ts";

/** By this line, setup knows a script as its own. */
export const SCRIPT_MARK = "`memory setup` wrote this file, and `memory setup --remove` takes it out.";

export function groupOf({ matcher, ...handler }: Handler, more: Table = {}): Table {
  return { ...(matcher && { matcher }), hooks: [{ type: "command", ...handler, ...more }] };
}

/** A notice goes only where the model does not read. */
export function answerIn(events: Hooks["events"], event: HookEvent, { context, notice }: HookAnswer): string {
  if (!context && !notice) return "";
  const hookEventName = Object.keys(events).find((name) => events[name].event === event);
  return JSON.stringify({
    systemMessage: notice,
    hookSpecificOutput: context && { hookEventName, additionalContext: context },
  });
}

/** The one message that a prompt's or a stop's payload holds. */
export function saidAt(
  event: HookEvent,
  said: { prompt: unknown; reply: unknown },
  at: number,
  clean = (text: string): string => text,
): SessionEvent[] {
  if (event !== "prompt" && event !== "stop") return [];
  const type = event === "prompt" ? "prompt" : "reply";
  return [{ type, text: clean(textIn(said[type]) ?? ""), at }];
}
