/** A long text is searched in passages of a few sentences, so that one fact in it is not drowned by the rest. */
import type { Memory } from "../model/memory.ts";

/** About 65 tokens. The embedder was trained on sentences, and blurs anything much longer. */
const PASSAGE_LENGTH = 280;

/** Embedding is the cost of a write, so a very long text gets vectors for a sample. Keywords cover all of it. */
const MOST_VECTORS = { episode: 6, recap: 256, note: 256, rule: 256, lesson: 6 } as const;

const SENTENCE_END = /(?<=[.!?…]["'”’»)]?)[ \t]+|(?<=[。！？])|\n+/;
const ROLES = /^(?:user|human|assistant|ai|agent|bot|model|system|tool)$/i;

/** The speaker when it is somebody's name, which a query may use, and not merely a role in a chat. */
export function speakerName({ speaker }: Pick<Memory, "speaker">): string | null {
  return speaker === null || ROLES.test(speaker) ? null : speaker;
}

/** The texts to embed for a memory, one vector each. */
export function passagesOf(memory: Pick<Memory, "content" | "speaker" | "kind">): string[] {
  const name = speakerName(memory);
  const passages = embedded(splitPassages(memory.content), memory);
  return name === null ? passages : passages.map((passage) => `${name}: ${passage}`);
}

/** Those of a memory's passages that get a vector. */
export function embedded(passages: readonly string[], { kind }: Pick<Memory, "kind">): string[] {
  return spread([...new Set(passages)], MOST_VECTORS[kind]);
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
