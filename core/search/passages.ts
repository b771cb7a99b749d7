/** A long text is searched in passages of a few sentences, so that one fact in it is not drowned by the rest. */
import type { Memory } from "../model/memory.ts";

/** In characters: about 65 tokens. */
const PASSAGE_LENGTH = 280;

/** A vector covers up to this many passages in a row. */
const PASSAGES_PER_VECTOR = 4;

/** Embedding is the cost of a write, so a very long text gets vectors for a sample. Keywords cover all of it. */
const MOST_VECTORS = { episode: 3, other: 64 } as const;

const SENTENCE_END = /(?<=[.!?…]["'”’»)]?)[ \t]+|(?<=[。！？])|\n+/;
const USER = /^(?:user|human)$/i;
const ASSISTANT = /^(?:assistant|ai|agent|bot|model)$/i;
const MACHINE = /^(?:system|tool)$/i;

/** The speaker when it is somebody's name, which a query may use, and not merely a role in a chat. */
export function speakerName({ speaker }: Pick<Memory, "speaker">): string | null {
  return speaker === null || [USER, ASSISTANT, MACHINE].some((role) => role.test(speaker)) ? null : speaker;
}

export function isUser({ speaker }: Pick<Memory, "speaker">): boolean {
  return USER.test(speaker ?? "");
}

export function isAssistant({ speaker }: Pick<Memory, "speaker">): boolean {
  return ASSISTANT.test(speaker ?? "");
}

/** The texts to embed for a memory, one vector each. */
export function passagesOf(memory: Pick<Memory, "content" | "speaker" | "kind">): string[] {
  const name = speakerName(memory);
  const passages = splitPassages(memory.content);
  const texts = embeddedRuns(passages, memory).map(({ text }) => text);
  return name === null ? texts : texts.map((text) => `${name}: ${text}`);
}

/** The runs of a memory's passages that get a vector, from `start` up to `end`. They are of even length. */
export function embeddedRuns(
  passages: readonly string[],
  { kind }: Pick<Memory, "kind">,
): { text: string; start: number; end: number }[] {
  const count = Math.ceil(passages.length / PASSAGES_PER_VECTOR);
  const runs = Array.from({ length: count }, (_, at) => {
    const [start, end] = [at, at + 1].map((edge) => Math.ceil((edge * passages.length) / count));
    return { text: passages.slice(start, end).join(" "), start, end };
  });
  const distinct = [...Map.groupBy(runs, ({ text }) => text).values()].map(([first]) => first);
  return spread(distinct, MOST_VECTORS[kind === "episode" ? kind : "other"]);
}

/** Cuts a text into at least one passage, between sentences where it can. A short text stays as it is. */
export function splitPassages(text: string): string[] {
  if (text.length <= PASSAGE_LENGTH) return [text];
  const passages: string[] = [];
  let passage = "";
  for (const sentence of text.split(SENTENCE_END).flatMap(cutToLength)) {
    if (passage && passage.length + sentence.length >= PASSAGE_LENGTH) {
      passages.push(passage);
      passage = "";
    }
    passage += passage ? ` ${sentence}` : sentence;
  }
  return [...passages, passage];
}

/** Cuts an overlong sentence at spaces, or anywhere but inside a character when it has none. */
function cutToLength(sentence: string): string[] {
  const pieces: string[] = [];
  let rest = sentence.trim();
  while (rest.length > PASSAGE_LENGTH) {
    const head = rest.slice(0, PASSAGE_LENGTH);
    const space = head.lastIndexOf(" ");
    const end = space > 0 ? space : PASSAGE_LENGTH - (head.isWellFormed() ? 0 : 1);
    pieces.push(rest.slice(0, end));
    rest = rest.slice(end).trimStart();
  }
  return rest ? [...pieces, rest] : pieces;
}

/** At most `count` items, evenly spaced, the first and the last among them. */
export function spread<T>(items: readonly T[], count: number): T[] {
  if (items.length <= count) return [...items];
  return Array.from({ length: count }, (_, i) => items[Math.round((i * (items.length - 1)) / (count - 1))]);
}
