export const HOOK_EVENTS = ["session-start", "prompt", "stop", "session-end", "pre-compact", "post-compact"] as const;
export type HookEvent = (typeof HOOK_EVENTS)[number];

export const HOOK_CLIENTS = ["claude-code", "codex", "gemini-cli", "cursor"] as const;
export type HookClient = (typeof HOOK_CLIENTS)[number];
