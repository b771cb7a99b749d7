import { episodesOf, type Message } from "../conversation.ts";
import { type Entry, type Format, fromJson, hasJson, listOf, paragraphs, textOf } from "../format.ts";
import { type Fields, fieldsOf, isFields } from "../input/fields.ts";
import type { JsonItem } from "../input/json-items.ts";

/** Private-use characters set off what ChatGPT draws itself: U+E200, a type, U+E202 before each argument, U+E201. */
const WIDGET = /\uE200([^\uE200\uE201]*)\uE201|[\uE203\uE204]/g;

/** The words that a widget stands for in its sentence. A citation has none, as it means nothing outside ChatGPT. */
function wordsOf(widget: string): string {
  const [type, first = "", second = ""] = widget.split("\uE202");
  // An entity or a product is `["city", "Lisbon", …]`.
  if (type.includes("entity")) return textOf(listOf(first)[1]) ?? "";
  if (!/^(?:url|link_title|video)$/.test(type)) return "";
  return /^https?:/.test(second) && second !== first ? `${first} (${second})` : first;
}

/** A conversation is a tree, as every edit and retry forks it. This is the branch that the person last saw. */
function lastBranch(mapping: Fields, current: unknown): Fields[] {
  const leaves = Object.keys(mapping).filter((id) => listOf(fieldsOf(mapping[id]).children).length === 0);
  const branch = new Set<Fields>();
  let id: unknown = typeof current === "string" && current in mapping ? current : leaves.at(-1);
  while (typeof id === "string") {
    const node = mapping[id];
    if (!isFields(node) || branch.has(node)) break;
    branch.add(node);
    id = node.parent;
  }
  return [...branch].reverse();
}

/** What the two said to each other, without system text, reasoning and tool calls. */
function spoken(node: Fields): Message[] {
  const { id, author, content, metadata, recipient, create_time } = fieldsOf(node.message);
  const { role } = fieldsOf(author);
  if (role !== "user" && role !== "assistant") return [];
  if ((recipient ?? "all") !== "all" || fieldsOf(metadata).is_visually_hidden_from_conversation) return [];
  // A part is text, or an object that has text when it transcribes speech.
  const parts = listOf(fieldsOf(content).parts).map((part) => (isFields(part) ? part.text : part));
  const text = paragraphs(...parts).replace(WIDGET, (_, widget = "") => wordsOf(widget));
  const hasAttachment = parts.includes(undefined) || listOf(fieldsOf(metadata).attachments).length > 0;
  return [{ id, speaker: role, text, at: create_time, hasAttachment }];
}

function convert(value: Fields, { line }: JsonItem): Entry[] {
  if (!isFields(value.mapping)) return [{ line, error: "is not a conversation" }];
  const messages = lastBranch(value.mapping, value.current_node).flatMap(spoken);
  const id = value.conversation_id ?? value.id;
  return episodesOf({ product: "ChatGPT", id, title: value.title, started: value.create_time, messages }, line);
}

/** `conversations.json` of ChatGPT's data export. */
export const chatGpt: Format = {
  name: "chatgpt",
  recognises: (sample) => hasJson(sample, (value) => isFields(value.mapping) && !("content" in value)),
  read: (input) => fromJson(input, convert),
};
