import type { HookAnswer } from "../../core/injection/hook.ts";
import type { HookClient, HookEvent } from "../../core/injection/hook-events.ts";

/** What to print for a client, if anything. A notice goes only where its model does not read. */
export function outputFor(client: HookClient, event: HookEvent, { context, notice }: HookAnswer): string {
  if (client === "cursor") {
    return context
      ? JSON.stringify({ additional_context: context, ...(event === "prompt" && { continue: true }) })
      : "";
  }
  if (!context && !notice) return "";
  const promptEvent = client === "gemini-cli" ? "BeforeAgent" : "UserPromptSubmit";
  const hookEventName = event === "prompt" ? promptEvent : "SessionStart";
  return JSON.stringify({
    systemMessage: notice,
    hookSpecificOutput: context && { hookEventName, additionalContext: context },
  });
}
