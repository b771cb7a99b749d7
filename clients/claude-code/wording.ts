/** What Claude Code writes around and among the words of its person and its model. */
import { contentOf, withoutBlocks } from "../../core/capture/tags.ts";

/** It wraps context, commands and their output in these. Nobody said any of it. */
const UNSPOKEN_TAGS =
  "system-reminder|user-prompt-submit-hook|ide_[a-z_]+|(?:local-)?command-[a-z]+|bash-(?:input|stdout|stderr)";

/** Messages that it writes in the user's name. */
const SYNTHETIC =
  /^(?:<(?:task-notification|(?:teammate|agent|cross-session)-message|channel)\b|\[Request interrupted)/;
const BARE_COMMAND = /^\/[\w:-]+$/;

const SUMMARY_OPENING = /^This session is being continued.*?\nSummary:/s;
const SUMMARY_CLOSING =
  /\n(?:If you need specific details from before compaction|(?:Please c|C)ontinue the conversation from).*/s;

export const PLAN_OPENING = "Implement the following plan:";

/** `claude -p` and the SDKs say so in the entry point that they give. */
export function isScripted(entryPoint: unknown): boolean {
  return typeof entryPoint === "string" && entryPoint.startsWith("sdk-");
}

/** A slash command as it was typed, from the tags that a transcript spreads it over. */
function typedCommand(message: string): string | undefined {
  if (!message.startsWith("<command-")) return undefined;
  const name = /<command-name>([^<]*)<\/command-name>/.exec(message)?.[1];
  const args = contentOf("command-args", message);
  return name === undefined || args === undefined ? undefined : `${name} ${args}`;
}

/** May be empty. A hook's copy of a message and the transcript's give the same text, which is how a repeat is known. */
export function typedText(message: string): string {
  const text = withoutBlocks(UNSPOKEN_TAGS, typedCommand(message) ?? message).trim();
  return SYNTHETIC.test(text) || BARE_COMMAND.test(text) ? "" : text;
}

/** The summary that compaction wrote, without the model's analysis and the client's words around it. */
export function summaryText(summary: string): string {
  const tagged = contentOf("summary", summary);
  const wrapped = SUMMARY_OPENING.test(summary);
  return typedText(wrapped ? summary.replace(SUMMARY_OPENING, "").replace(SUMMARY_CLOSING, "") : (tagged ?? summary));
}
