import { scrubSecrets } from "../scrub/secrets.ts";

/** Of a longer message, mostly a pasted log, the start and the end are kept. */
const MESSAGE_LENGTH = 32_000;
const TAIL_LENGTH = 8_000;

/** What clients wrap around context, commands and their output, and our own frame. Nobody said any of it. */
const UNSPOKEN_TAGS = [
  "recalled-data",
  "system-reminder",
  "hook_context",
  "user-prompt-submit-hook",
  "ide_[a-z_]+",
  "(?:local-)?command-[a-z]+",
  "bash-(?:input|stdout|stderr)",
].join("|");
const UNSPOKEN_BLOCK = new RegExp(`(?<!\`)<(${UNSPOKEN_TAGS})>(?:(?!<\\1>).)*?</\\1>`, "gs");

/** Messages that a client writes in the user's name. */
const SYNTHETIC =
  /^(?:<(?:task-notification|(?:teammate|agent|cross-session)-message|channel)\b|\[Request interrupted)/;
const BARE_COMMAND = /^\/[\w:-]+$/;
const COMMAND_PARTS = /^<command-.*?(?<=<command-name>)([^<]*)<\/command-name>.*?<command-args>(.*)<\/command-args>/s;

const SUMMARY_OPENING = /^This session is being continued.*?\nSummary:/s;
const SUMMARY_CLOSING =
  /\n(?:If you need specific details from before compaction|(?:Please c|C)ontinue the conversation from).*/s;

function clip(text: string): string {
  if (text.length <= MESSAGE_LENGTH) return text;
  const gap = "\n[… the middle of this message was not captured …]\n";
  return text.slice(0, MESSAGE_LENGTH - TAIL_LENGTH - gap.length) + gap + text.slice(-TAIL_LENGTH);
}

/**
 * What a person or model really said in a message, free of secrets, injected context and `<private>` text; may be
 * empty. A hook's copy of a message and the transcript's give the same text, which is how a repeat is known.
 */
export function spokenText(message: string): string {
  const typed = COMMAND_PARTS.exec(message)?.slice(1).join(" ") ?? message;
  const text = typed.replace(UNSPOKEN_BLOCK, "").trim();
  return SYNTHETIC.test(text) || BARE_COMMAND.test(text) ? "" : clip(scrubSecrets(text).text.trim());
}

/** The summary that compaction wrote, without the model's analysis and the client's words around it. */
export function summaryText(summary: string): string {
  const tagged = /<summary>(.*)<\/summary>/s.exec(summary)?.[1];
  const wrapped = SUMMARY_OPENING.test(summary);
  return spokenText(wrapped ? summary.replace(SUMMARY_OPENING, "").replace(SUMMARY_CLOSING, "") : (tagged ?? summary));
}
