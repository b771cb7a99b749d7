import { outputOf } from "../run-process.ts";
import type { Hook } from "../wiring.ts";
import type { Agent, Window } from "./agent.ts";

/** Claude Code passes on no more of a hook's text. */
const CONTEXT_LENGTH = 10_000;

/** The events of a one-prompt session, each with what a group's matcher is tried on. */
const MATCHED = { SessionStart: "startup", UserPromptSubmit: undefined, Stop: undefined, SessionEnd: "other" };
type HookEvent = keyof typeof MATCHED;

function hooksFor({ wiring }: Window, event: HookEvent): Hook[] {
  const value = MATCHED[event];
  return (wiring.hooks[event] ?? [])
    .filter(({ matcher = "" }) => value === undefined || ["", "*"].includes(matcher) || new RegExp(matcher).test(value))
    .flatMap((group) => group.hooks);
}

function commandOf({ command, args, shell }: Hook): string | string[] {
  if (args) return [command, ...args];
  return shell === "powershell" ? ["powershell", "-NoProfile", "-Command", command] : command;
}

/** A hook prints either plain text or an object that may hold some. */
export function contextIn(stdout: string): string {
  try {
    const printed = JSON.parse(stdout);
    return typeof printed === "object" ? String(printed.hookSpecificOutput?.additionalContext ?? "") : stdout;
  } catch {
    return stdout;
  }
}

/** Plays the client for an agent that has no hooks: runs them as Claude Code would when it saves no session. */
export function withHooks(agent: Agent): Agent {
  return {
    describe(window) {
      const lines = (...events: HookEvent[]): string[] =>
        events.flatMap((event) =>
          hooksFor(window, event).map((hook) => `${event}: ${[commandOf(hook)].flat().join(" ")}`),
        );
      return [...lines("SessionStart", "UserPromptSubmit"), ...agent.describe(window), ...lines("Stop", "SessionEnd")];
    },
    async ask(window, signal) {
      const { folder: cwd, prompt } = window;
      const env = { ...window.env, CLAUDE_PROJECT_DIR: cwd };
      const session = { session_id: crypto.randomUUID(), transcript_path: "", cwd };
      async function fire(event: HookEvent, fields: object): Promise<string[]> {
        const stdin = JSON.stringify({ ...session, hook_event_name: event, ...fields });
        const outputs = hooksFor(window, event).map((hook) =>
          outputOf(`The ${event} hook`, { command: commandOf(hook), cwd, env, stdin, signal }),
        );
        return (await Promise.all(outputs)).map((stdout) => contextIn(stdout).trim().slice(0, CONTEXT_LENGTH));
      }

      const opening = await fire("SessionStart", { source: MATCHED.SessionStart });
      const relevant = await fire("UserPromptSubmit", { prompt });
      const context = [window.context, ...opening, ...relevant].filter(Boolean).join("\n");
      const reply = await agent.ask({ ...window, context }, signal);
      await fire("Stop", { stop_hook_active: false, last_assistant_message: reply.answer });
      await fire("SessionEnd", { reason: MATCHED.SessionEnd });
      return reply;
    },
  };
}
