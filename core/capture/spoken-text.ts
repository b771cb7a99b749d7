import { scrubSecrets } from "../scrub/secrets.ts";
import { replaceSpans, type Span } from "../scrub/spans.ts";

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
const UNSPOKEN_TAG = new RegExp(`(?<!\`)<(${UNSPOKEN_TAGS})>|</(${UNSPOKEN_TAGS})>`, "g");

/** Messages that a client writes in the user's name. */
const SYNTHETIC =
  /^(?:<(?:task-notification|(?:teammate|agent|cross-session)-message|channel)\b|\[Request interrupted)/;
const BARE_COMMAND = /^\/[\w:-]+$/;

const SUMMARY_OPENING = /^This session is being continued.*?\nSummary:/s;
const SUMMARY_CLOSING =
  /\n(?:If you need specific details from before compaction|(?:Please c|C)ontinue the conversation from).*/s;

/** What stands between the first opening tag and the last closing one. A pattern for this takes quadratic time. */
function contentOf(tag: string, text: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = text.lastIndexOf(`</${tag}>`);
  return start < 0 || end < start ? undefined : text.slice(start + tag.length + 2, end);
}

/** A slash command as it was typed, from the tags that a transcript spreads it over. */
function typedCommand(message: string): string | undefined {
  if (!message.startsWith("<command-")) return undefined;
  const name = /<command-name>([^<]*)<\/command-name>/.exec(message)?.[1];
  const args = contentOf("command-args", message);
  return name === undefined || args === undefined ? undefined : `${name} ${args}`;
}

/** A closing tag ends the nearest block of its name. A tag with no partner was typed, and stays. */
function withoutUnspoken(text: string): string {
  const opened = new Map<string, number>();
  const blocks: Span[] = [];
  for (const { 0: tag, 1: opens, 2: closes, index } of text.matchAll(UNSPOKEN_TAG)) {
    if (opens) opened.set(opens, index);
    const start = opened.get(closes);
    if (start !== undefined) blocks.push({ start, end: index + tag.length });
    opened.delete(closes);
  }
  return replaceSpans(text, blocks, () => "");
}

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
  const typed = typedCommand(message) ?? message;
  const text = withoutUnspoken(typed).trim();
  return SYNTHETIC.test(text) || BARE_COMMAND.test(text) ? "" : clip(scrubSecrets(text).text.trim());
}

/** The summary that compaction wrote, without the model's analysis and the client's words around it. */
export function summaryText(summary: string): string {
  const tagged = contentOf("summary", summary);
  const wrapped = SUMMARY_OPENING.test(summary);
  return spokenText(wrapped ? summary.replace(SUMMARY_OPENING, "").replace(SUMMARY_CLOSING, "") : (tagged ?? summary));
}
