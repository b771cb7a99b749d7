import { episodesOf, type Message } from "../conversation.ts";
import { type Entry, type Format, fromJson, hasJson, listOf, paragraphs, textOf } from "../format.ts";
import { type Fields, fieldsOf, type JsonItem } from "../input/json-items.ts";

function messageOf(value: unknown): Message {
  const { uuid, sender, text, content, created_at } = fieldsOf(value);
  // `text` also holds reasoning and stand-ins for tool calls, so it serves only where there are no blocks.
  const blocks = listOf(content).map(fieldsOf);
  const parts = blocks.length > 0 ? blocks.filter(({ type }) => type === "text").map((block) => block.text) : [text];
  return { id: uuid, speaker: sender === "human" ? "user" : "assistant", text: paragraphs(...parts), at: created_at };
}

function convert(value: Fields, { line }: JsonItem): Entry[] {
  if ("conversations_memory" in value) {
    const texts = [value.conversations_memory, ...Object.values(fieldsOf(value.project_memories))];
    return texts.filter(textOf).map((content) => ({ line, raw: { content } }));
  }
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
  recognises: (sample) => hasJson(sample, (value) => "chat_messages" in value || "conversations_memory" in value),
  read: (input) => fromJson(input, convert),
};
