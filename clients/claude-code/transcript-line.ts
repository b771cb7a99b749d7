import type { Message, Role } from "../../core/capture/message.ts";
import { spokenText, summaryText } from "../../core/capture/spoken-text.ts";

/** The fields that we read. The format is Claude Code's own and may change, so none is relied on to be there. */
interface Line {
  readonly type?: unknown;
  readonly uuid?: unknown;
  readonly sessionId?: unknown;
  readonly cwd?: unknown;
  readonly timestamp?: unknown;
  readonly isMeta?: unknown;
  readonly isSidechain?: unknown;
  readonly isCompactSummary?: unknown;
  readonly isApiErrorMessage?: unknown;
  readonly promptSource?: unknown;
  readonly origin?: { readonly kind?: unknown };
  readonly toolUseResult?: unknown;
  readonly message?: { readonly content?: unknown; readonly model?: unknown };
  readonly attachment?: Line & { readonly prompt?: unknown; readonly commandMode?: unknown };
}

export interface TranscriptMessage extends Message {
  /** Stays the same when a forked session copies the line. */
  readonly uuid: string | undefined;
  readonly session: string | undefined;
  readonly cwd: string | undefined;
}

function stringOf(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** Text blocks only: thinking, tool calls, their results and images are no part of what was said. */
function textOf(content: unknown): string {
  if (!Array.isArray(content)) return stringOf(content) ?? "";
  if (content.some((block) => block?.type === "tool_result")) return "";
  return content.flatMap((block) => (block?.type === "text" && stringOf(block.text)) || []).join("\n");
}

function isFromPerson({ isMeta, promptSource, origin, toolUseResult }: Line): boolean {
  return !isMeta && promptSource !== "system" && (origin?.kind ?? "human") === "human" && toolUseResult === undefined;
}

function contentOf(line: Line): [Role, unknown] | undefined {
  const { type, message, attachment } = line;
  if (type === "user" && line.isCompactSummary) return ["summary", message?.content];
  if (type === "user" && isFromPerson(line)) return ["user", message?.content];
  if (type === "assistant" && !line.isApiErrorMessage && message?.model !== "<synthetic>") {
    return ["assistant", message?.content];
  }
  const typedInMidTurn = attachment?.type === "queued_command" && (attachment.commandMode ?? "prompt") === "prompt";
  return typedInMidTurn && isFromPerson(attachment) ? ["user", attachment.prompt] : undefined;
}

function parse(json: string): Line | undefined {
  try {
    return JSON.parse(json) ?? undefined;
  } catch {
    return undefined;
  }
}

/** What was said on one line of a transcript, if anything. A line without a usable time gets `fallbackTime`. */
export function messageOn(json: string, fallbackTime: Date): TranscriptMessage | undefined {
  const line = parse(json);
  const [role, content] = (line && !line.isSidechain && contentOf(line)) || [];
  if (!line || !role) return undefined;
  const text = (role === "summary" ? summaryText : spokenText)(textOf(content));
  if (text === "") return undefined;
  const time = new Date(stringOf(line.timestamp) ?? fallbackTime);
  const at = (Number.isNaN(time.getTime()) ? fallbackTime : time).toISOString();
  return { role, text, at, uuid: stringOf(line.uuid), session: stringOf(line.sessionId), cwd: stringOf(line.cwd) };
}
