import { episodesOf, type Message } from "../conversation.ts";
import { type Entry, type Format, fromJson, hasJson, listOf, paragraphs } from "../format.ts";
import { type Fields, fieldsOf, isFields, type JsonItem } from "../input/json-items.ts";

/** The marks around a citation are private-use characters; what is between them means nothing outside ChatGPT. */
const CITATION = /\uE200[^\uE200\uE201]*\uE201/g;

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
  return [{ id, speaker: role, text: paragraphs(...parts).replace(CITATION, ""), at: create_time }];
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
