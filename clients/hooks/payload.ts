import { isAbsolute } from "node:path";
import type { Role } from "../../core/capture/message.ts";
import { spokenText, summaryText } from "../../core/capture/spoken-text.ts";
import type { HookClient, HookEvent } from "../../core/injection/hook-events.ts";
import { LIMITS } from "../../core/model/limits.ts";

/** What a client told its hook, in the same words for every client. */
export interface Payload {
  readonly client: HookClient;
  readonly session: string;
  /** Where the session started. */
  readonly folder: string;
  /** Only Claude Code's transcripts can be read. */
  readonly transcript: string | undefined;
  /** Why the session starts. */
  readonly source: string | undefined;
  /** The message that the event is about, already scrubbed. */
  readonly said: { role: Role; text: string } | undefined;
  readonly inSubagent: boolean;
}

type Fields = Record<string, unknown>;

function firstText(...values: unknown[]): string | undefined {
  return values.find((value): value is string => typeof value === "string" && value !== "");
}

function saidIn(event: HookEvent, fields: Fields): Payload["said"] {
  const { prompt, last_assistant_message, prompt_response, text, compact_summary } = fields;
  if (event === "prompt") return { role: "user", text: spokenText(firstText(prompt) ?? "") };
  if (event === "post-compact") return { role: "summary", text: summaryText(firstText(compact_summary) ?? "") };
  if (event !== "stop") return undefined;
  return { role: "assistant", text: spokenText(firstText(last_assistant_message, prompt_response, text) ?? "") };
}

/** Throws when the input is not a JSON object. Cursor also runs Claude Code's hooks, and is known by its fields. */
export function readPayload(json: string, event: HookEvent, named: HookClient): Payload {
  const fields: Fields = JSON.parse(json.trim());
  const client = "cursor_version" in fields ? "cursor" : named;
  const root = Array.isArray(fields.workspace_roots) ? fields.workspace_roots[0] : undefined;
  const startedIn = client === "claude-code" ? process.env.CLAUDE_PROJECT_DIR : undefined;
  const transcript = client === "claude-code" ? firstText(fields.transcript_path) : undefined;
  // A client that names no session gets one for this call alone.
  const session = firstText(fields.conversation_id, fields.session_id) ?? crypto.randomUUID();
  return {
    client,
    session: session.slice(0, LIMITS.nameLength),
    folder: firstText(startedIn, root, fields.cwd) ?? process.cwd(),
    transcript: transcript && isAbsolute(transcript) ? transcript : undefined,
    source: firstText(fields.source),
    said: saidIn(event, fields),
    inSubagent: firstText(fields.agent_id) !== undefined,
  };
}
