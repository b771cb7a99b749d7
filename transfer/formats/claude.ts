import { stableUid } from "../../core/hashes.ts";
import { episodesOf, type Message } from "../conversation.ts";
import { type Entry, type Format, fieldsLeftOut, fromJson, hasJson, listOf, paragraphs, textOf } from "../format.ts";
import { type Fields, fieldsOf } from "../input/fields.ts";
import { splitFrontMatter } from "../input/front-matter.ts";
import type { JsonItem } from "../input/json-items.ts";

function messageOf(value: unknown): Message {
  const { uuid, sender, text, content, created_at, attachments, files } = fieldsOf(value);
  // `text` also holds reasoning and stand-ins for tool calls, so it serves only where there are no blocks.
  const blocks = listOf(content).map(fieldsOf);
  const parts = blocks.length > 0 ? blocks.filter(({ type }) => type === "text").map((block) => block.text) : [text];
  const hasAttachment = listOf(attachments).length + listOf(files).length > 0;
  const speaker = sender === "human" ? "user" : "assistant";
  return { id: uuid, speaker, text: paragraphs(...parts), at: created_at, hasAttachment };
}

const MEMORY_FIELDS = ["conversations_memory", "project_memories", "memory_files"];

function holdsMemories(value: Fields): boolean {
  return MEMORY_FIELDS.some((name) => name in value);
}

/** One of the Markdown files that Claude keeps. It is known by its path, so a later export updates it. */
function memoryFile({ path, content, updated_at }: Fields, account: unknown): Fields {
  const { fields, body } = splitFrontMatter(textOf(content) ?? "");
  const uid = textOf(path) && stableUid("claude", account, path);
  return { uid, content: paragraphs(fields.description, body) || content, created_at: updated_at, updated_at };
}

function memoriesOf(value: Fields, line: number): Entry[] {
  const summaries = [value.conversations_memory, ...Object.values(fieldsOf(value.project_memories))];
  const files = listOf(value.memory_files)
    .map(fieldsOf)
    .filter(({ content }) => content !== "");
  const unread = Object.keys(value).filter((name) => name !== "account_uuid" && !MEMORY_FIELDS.includes(name));
  return [
    ...summaries
      .filter((summary) => (typeof summary === "string" ? summary.trim() : summary))
      .map((content) => ({ line, raw: { content } })),
    ...files.map((file) => ({ line, raw: memoryFile(file, value.account_uuid) })),
    ...fieldsLeftOut(value, unread),
  ];
}

function convert(value: Fields, { line }: JsonItem): Entry[] {
  if (holdsMemories(value)) return memoriesOf(value, line);
  if (!Array.isArray(value.chat_messages)) return [{ line, error: "is not a conversation" }];
  const messages = value.chat_messages.map(messageOf);
  return episodesOf(
    { product: "Claude", id: value.uuid, title: value.name, started: value.created_at, messages },
    line,
  );
}

/** `conversations.json` and `memories.json` of claude.ai's data export. */
export const claude: Format = {
  name: "claude",
  recognises: (sample) => hasJson(sample, (value) => "chat_messages" in value || holdsMemories(value)),
  read: (input) => fromJson(input, convert),
};
