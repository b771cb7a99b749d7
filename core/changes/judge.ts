/**
 * Whether a newer text probably changes an older one. It is a weighted sum of features, fitted by
 * `npm run bench -- facts --fit`. Its verdict only ever marks, so a wrong one costs a few tokens and hides nothing.
 */

import { sureChange } from "../language/change.ts";
import type { Memory } from "../model/memory.ts";
import { termsOf } from "../search/terms.ts";
import { type Claim, claimOf } from "./claim.ts";
import { type Features, featuresOf, share } from "./features.ts";
import fitted from "./fitted.json" with { type: "json" };
import type { Neighbour, Neighbourhood } from "./neighbourhood.ts";
import { givesOtherValue, isOtherItem, isOtherThing } from "./patterns.ts";

/** A text up to this length is one claim. Of a longer one, two sentences at a time are. */
const ONE_CLAIM = 320;
const SENTENCE_END = /(?<=[.!?…])\s+(?=\P{Ll})|(?<=[。！？])|\n+/u;
const LONGEST_SENTENCE = 400;
/** How many places of a long newer text are tried. */
const PLACES = 3;
/** The least score of the same words with another value, before crowding takes from it. */
const OTHER_VALUE = 1.5;

/** Above 0, the newer text probably changes the older one. */
export function scoreOf(features: Features): number {
  const weights: Record<string, number> = fitted;
  return Object.entries(features).reduce((sum, [name, value]) => sum + (weights[name] ?? 0) * Number(value), 0);
}

/** `newer` is a memory's text, or the part of a message that decides something. */
export function judge(older: Memory, newer: string, neighbour: Neighbour, around: Neighbourhood): number {
  const sure = sureChange(older.content, newer);
  if (sure) return sure === "reinforce" ? -Infinity : Infinity;
  const scores = readings(older.content, newer, neighbour).map(({ was, is, features }) => {
    if (isOtherItem(was, is) || isOtherThing(was, is)) return -Infinity;
    const least = givesOtherValue(was, is, neighbour.closeness) ? OTHER_VALUE : -Infinity;
    const alone = Math.max(least, scoreOf(features));
    // Crowding only ever takes away, and costs more to find than all the rest.
    return alone > 0 ? alone + scoreOf(around.crowding(neighbour, was, is)) : alone;
  });
  return Math.max(...scores);
}

export interface Reading {
  readonly was: Claim;
  readonly is: Claim;
  readonly features: Features;
}

/** The features of each likely pairing of the two texts' claims. */
export function readings(older: string, newer: string, neighbour: Neighbour): Reading[] {
  const isLong = Math.max(older.length, newer.length) > ONE_CLAIM;
  return closest(newer, new Set(termsOf(older)), PLACES).flatMap((is) =>
    closest(older, is.terms, 1).map((was) => {
      // A long text's vector is of much else too, so there the words stand in for it.
      const byWords = isLong ? 0.25 + 0.55 * Math.sqrt(share(was.words, is) * share(is.words, was)) : 0;
      const closeness = Math.max(neighbour.closeness, byWords);
      return { was, is, features: featuresOf(was, is, closeness) };
    }),
  );
}

/** All of them, code included, however long the text. */
function sentencesOf(text: string): string[] {
  return text.split(SENTENCE_END).map((sentence) => sentence.slice(0, LONGEST_SENTENCE));
}

/** The claims of a text that hold the most of some terms. Each is a sentence, with the next if that goes on about them. */
function closest(text: string, terms: ReadonlySet<string>, count: number): Claim[] {
  if (text.length <= ONE_CLAIM) return [claimOf(text)];
  const sentences = sentencesOf(text);
  const held = sentences.map((sentence) => new Set(termsOf(sentence).filter((term) => terms.has(term))).size);
  return [...held.keys()]
    .filter((at) => held[at] > 0)
    .sort((a, b) => held[b] - held[a])
    .slice(0, count)
    .map((at) => claimOf(sentences.slice(at, at + (held[at + 1] > 0 ? 2 : 1)).join(" ")));
}
