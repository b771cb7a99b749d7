import { mentionsWhole } from "../core/why/mention.ts";
import type { Expected } from "./suite.ts";

/** Every prompt of both arms has this, so that a model without memory is not pushed into guessing. */
export const INSTRUCTION = `Reply briefly. If you are asked something and do not know the answer, say "I don't know".`;

const ABSTENTION = /^[^\p{L}\p{N}]*(?:(?:sorry|unfortunately)\W+)?(?:i (?:don['’]?t|do not) know|(?:я )?не знаю)/iu;
const ARTICLES = new Set(["a", "an", "the"]);
/** The least word overlap (F1) with a benchmark's reference answer that counts as right. */
const LEAST_OVERLAP = 0.5;

export function abstains(answer: string): boolean {
  return ABSTENTION.test(answer);
}

function wordsOf(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu)).difference(ARTICLES);
}

function comesClose(answer: string, reference: string): boolean {
  const [given, wanted] = [answer, reference].map(wordsOf);
  const overlap = (2 * given.intersection(wanted).size) / (given.size + wanted.size);
  return mentionsWhole(answer, reference) || overlap >= LEAST_OVERLAP;
}

/** No model judges: the same answer always gets the same grade. */
export function isRight(
  answer: string,
  { texts = [], patterns = [], reference, rejected = [], unknown }: Expected,
): boolean {
  if (unknown) return abstains(answer);
  if (abstains(answer) || rejected.some((text) => mentionsWhole(answer, text))) return false;
  return (
    texts.some((text) => mentionsWhole(answer, text)) ||
    patterns.some((pattern) => pattern.test(answer)) ||
    (reference !== undefined && comesClose(answer, reference))
  );
}
