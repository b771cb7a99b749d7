export const HOOK_EVENTS = [
  "session-start",
  "prompt",
  "tool",
  "tool-failure",
  "subagent-start",
  "stop",
  "session-end",
  "pre-compact",
  "post-compact",
] as const;
export type HookEvent = (typeof HOOK_EVENTS)[number];

/** Whether it comes in the middle of a turn, where the client's work waits for it. */
export function isInTurn(event: HookEvent): boolean {
  return event === "tool" || event === "tool-failure" || event === "subagent-start";
}
