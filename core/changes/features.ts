/** What the judge knows of an older claim and a newer one. Each feature is from 0 to about 1, and has a fitted weight. */
import { CHANGES, type Sign } from "../language/signs.ts";
import { type Claim, heldBy, shows, type Word } from "./claim.ts";

/** In words: how far a subject reaches into a claim, and a sign from what it is said of. */
const NEAR = 3;
/** Past this, two texts are not more surely on one matter, only more alike in their wording. */
const SAME_MATTER = 0.6;

export type Features = Record<string, number | boolean>;

/** `closeness` is their cosine, on a scale from 0 for unrelated texts to 1. */
export function featuresOf(older: Claim, given: Claim, closeness: number): Features {
  // A sign that the older text has too is the writer's habit, and no news.
  const news = CHANGES.map((sign) => [
    sign,
    given.signs[sign].filter((at) => !older.written.includes(given.written[at])),
  ]);
  const newer: Claim = { ...given, signs: { ...given.signs, ...Object.fromEntries(news) } };
  const [olderOnly, newerOnly] = [notIn(newer, older), notIn(older, newer)];
  const shared = newer.words.filter((word) => !newerOnly.includes(word));
  const bothOwn = (test: (word: Word, claim: Claim) => boolean): boolean =>
    olderOnly.some((word) => test(word, older)) && newerOnly.some((word) => test(word, newer));
  /** Each has a word of its own beside the same shared one: "staging database" and "production database". */
  const contrasts = (test: (word: Word) => boolean): boolean => {
    const heads = (only: Word[], { words }: Claim): string[] =>
      words
        .slice(0, NEAR)
        .filter((head) => !only.includes(head) && only.some((word) => word.at + 1 === head.at && test(word)))
        .map(({ term }) => term);
    return heads(olderOnly, older).some((term) => heads(newerOnly, newer).includes(term));
  };
  const isBeside = (words: readonly Word[], ...signs: Sign[]): boolean =>
    signs.some((sign) => newer.signs[sign].some((at) => words.some((word) => Math.abs(word.at - at) <= NEAR)));

  const changes = shows(newer, ...CHANGES);
  // "It has no audit trail" is a lack that may be mended, but "never log tokens" is a rule.
  const lacks = older.signs.negated.some((at) => !older.signs.forbidding.includes(at));
  const isFrail = lacks || shows(older, "limited", "passing");
  const ofOlder = share(older.words, newer);
  const sharedTerms = new Set(shared.map(({ term }) => term)).size;
  const overlap = Math.min(4, sharedTerms) / 4;
  const subject = share(older.words.slice(0, NEAR), newer);
  const sameStart = Math.min(older.words.indexOf(olderOnly[0]), newer.words.indexOf(newerOnly[0]));
  const start = changes ? 0 : Math.min(NEAR, Math.max(0, sameStart)) / NEAR;
  /** The shared words of what the older says, as against what it says it of. */
  const said = shared.filter((word) => older.words.findIndex(({ term }) => term === word.term) >= 2);
  const copied = Math.min(4, Math.max(0, longestRun(older, newer) - 1)) / 4;
  return {
    bias: 1,

    // Are they on one matter?
    closeness,
    sameMatter: Math.min(closeness, SAME_MATTER),
    ofOlder,
    ofNewer: share(newer.words, older),
    oneShared: sharedTerms <= 1,
    olderBrief: brevityOf(older),
    newerBrief: brevityOf(newer),
    olderValue: share(older.words.slice(-2), newer),
    sameQuantity: (older.quantities & newer.quantities) > 0 && !shared.some(isNumber),

    // Or on two things of a sort?
    sameStart: start,
    sameBriefStart: start * brevityOf(older),
    otherLead: !changes && bothOwn((word, { words }) => word === words[0]),
    otherSubject: bothOwn((word, { words }) => !isNumber(word) && words.indexOf(word) <= NEAR) ? copied : 0,
    copied,
    otherSort: contrasts((word) => !isNumber(word)),
    otherStage: older.stages > 0 && newer.stages > 0 && (older.stages & newer.stages) === 0,
    otherItem: bothOwn(
      (word, { words }) => isNumber(word) && word === words[1] && word.at === words[0].at + 1 && words.length > 2,
    ),
    otherCode: bothOwn(isCode),
    otherCodeFirst: bothOwn((word, { words }) => isCode(word) && words.indexOf(word) < NEAR),
    otherNumbers: bothOwn(isNumber),
    otherNames: bothOwn(({ sort }) => sort === "name") ? subject : 0,
    addsNothing: newerOnly.length === 0 && !changes,
    keepsAll: olderOnly.length === 0,

    // Does the newer tell of a change, and to this?
    changes,
    changesClose: changes ? closeness : 0,
    changesSubject: changes ? subject : 0,
    endedBeside: isBeside(shared, "ended"),
    switchedBeside: isBeside(shared, "switched"),
    deniesWhatWasSaid: isBeside(said, "ended", "switched", "negated"),
    adjustedNumber: shows(newer, "adjusted") && older.words.some(isNumber),
    added: shows(newer, "added"),
    negated: shows(newer, "negated") && !shows(newer, "ended"),
    flipped: shows(older, "negated") === shows(newer, "negated") ? 0 : ofOlder,

    // Was the older likely to change?
    anySign: changes || isFrail || shows(newer, "negated"),
    wasFrail: isFrail ? closeness : 0,
    troubleResolved: (lacks || shows(older, "passing")) && shows(newer, "resolved") ? overlap : 0,
    limitLifted: (lacks || shows(older, "limited")) && shows(newer, "freed") ? overlap : 0,
    wasPiling: shows(older, "piling"),
    wasChange: shows(older, "ended", "switched", "adjusted", "resolved"),
    wasEvent: older.isEvent && !isBeside(shared, "ended", "switched"),
  };
}

const brevityOf = ({ words }: Claim): number => NEAR / Math.max(NEAR, words.length);
const isNumber = ({ sort }: Word): boolean => sort === "number";
const isCode = ({ sort, terms }: Word): boolean =>
  sort !== "number" && terms.length > 1 && (sort === "name" || terms[0].includes("-"));

function notIn(other: Claim, { words }: Claim): Word[] {
  return words.filter((word) => heldBy(other, word) < 1);
}

/** The most terms in a row that both have. An update is seldom a copy, and a note on the next thing of a sort often is. */
function longestRun({ words: one }: Claim, { words: other }: Claim): number {
  let [runs, longest] = [other.map(() => 0), 0];
  for (const { term } of one) {
    runs = other.map((word, at) => (word.term === term ? (runs[at - 1] ?? 0) + 1 : 0));
    longest = Math.max(longest, ...runs);
  }
  return longest;
}

/** How much of the words, by weight, a claim holds. */
export function share(words: readonly Word[], claim: Claim): number {
  const total = words.reduce((sum, { weight }) => sum + weight, 0);
  return total === 0 ? 0 : words.reduce((sum, word) => sum + word.weight * heldBy(claim, word), 0) / total;
}
