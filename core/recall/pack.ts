/** Fits the results into a budget of tokens. A memory that is too long gives the part that matched. */
import { splitPassages } from "../search/passages.ts";
import type { Hit } from "./hit.ts";

/** What is printed around each memory: its id, its date and a line break. */
export const OVERHEAD_TOKENS = 8;
/** Anything shorter is no use to its reader. */
const LEAST_EXCERPT_TOKENS = 16;
const CLIPPED = "…";

export interface Packed {
  /** `excerpt` is the matching part of a memory that is too long for the budget. */
  readonly kept: (Hit & { excerpt?: string })[];
  readonly omitted: number;
}

/** Near what common tokenizers give: four ASCII characters a token, two of Cyrillic and the like, one of CJK. */
export function estimateTokens(text: string): number {
  let quarters = 0;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    quarters += code < 0x80 ? 1 : code < 0x800 ? 2 : 4;
  }
  return Math.ceil(quarters / 4);
}

/** Keeps the hits that fit in a budget of tokens, best first. Dropped hits are passed over, and not counted. */
export function pack(hits: readonly Hit[], budget: number | undefined): Packed {
  const wanted = hits.filter((hit) => hit.dropped === null);
  if (budget === undefined) return { kept: wanted, omitted: 0 };
  const kept: Packed["kept"] = [];
  let left = budget;
  for (const [at, hit] of wanted.entries()) {
    const room = left - OVERHEAD_TOKENS;
    const tokens = estimateTokens(hit.memory.content);
    if (tokens <= room) {
      kept.push(hit);
      left = room - tokens;
    } else if (room >= LEAST_EXCERPT_TOKENS && (kept.length === 0 || splitPassages(hit.memory.content).length > 1)) {
      const share = Math.max(LEAST_EXCERPT_TOKENS, Math.floor(room / Math.min(2, wanted.length - at)));
      const excerpt = excerptOf(hit, share);
      kept.push({ ...hit, excerpt });
      left = room - estimateTokens(excerpt);
    }
  }
  return { kept, omitted: wanted.length - kept.length };
}

/** The best passage with as many around it as fit, marked wherever text was left out. */
function excerptOf({ memory, passage }: Hit, tokens: number): string {
  const passages = splitPassages(memory.content);
  const best = Math.min(passage, passages.length - 1);
  let room = tokens - 2 * estimateTokens(CLIPPED) - estimateTokens(passages[best]);
  if (room < 0) return `${best > 0 ? CLIPPED : ""}${clip(passages[best], tokens - 2)}${CLIPPED}`;
  let [start, end] = [best, best + 1];
  for (let grew = true; grew; ) {
    grew = false;
    for (const next of [end, start - 1]) {
      const cost = next in passages ? estimateTokens(` ${passages[next]}`) : Number.POSITIVE_INFINITY;
      if (cost > room) continue;
      room -= cost;
      [start, end] = [Math.min(start, next), Math.max(end, next + 1)];
      grew = true;
    }
  }
  return `${start > 0 ? CLIPPED : ""}${passages.slice(start, end).join(" ")}${end < passages.length ? CLIPPED : ""}`;
}

function clip(text: string, tokens: number): string {
  const characters = [...text];
  while (estimateTokens(characters.join("")) > tokens) characters.pop();
  return characters.join("");
}
