/** Shapes that short facts often have, and on which the fitted weights are unsure. */
import { CHANGES } from "../language/signs.ts";
import { type Claim, heldBy, shows } from "./claim.ts";

/** In words. */
const LONGEST_VALUE = 3;
const LONGEST_RULE = 10;
const VERBS = [
  ["home", "moved"],
  ["job", "hired"],
  ["tool", "adopted"],
] as const;
/** "We switched to Postgres" is no news about Docker. */
const LEAST_CLOSENESS = 0.25;
const OPENS_PHRASE = /^(?:at|in|on|to|for|from|by|with|в|на|с|для|по|из)$/;

/** "The default branch is master", then "… is main". Or "I live in Berlin", then "I moved to Lisbon". */
export function givesOtherValue(older: Claim, newer: Claim, closeness: number): boolean {
  const isOtherStage = older.stages > 0 && newer.stages > 0 && older.stages !== newer.stages;
  if (older.isEvent || shows(older, "piling", "negated") || shows(newer, "added") || isOtherStage) return false;
  const [was, is] = [older, newer].map(({ written, signs }) => written.filter((_, at) => !signs.since.includes(at)));
  const same = was.findIndex((word, at) => word !== is[at]);
  const values = [was.slice(same), is.slice(same)];
  const isValue = (words: string[]): boolean =>
    words.length > 0 && words.length <= Math.min(LONGEST_VALUE, same) && !words.some((word) => OPENS_PHRASE.test(word));
  // What follows "for" says which case is meant.
  const isCase = /^(?:for|для)$/.test(was[same - 1]);
  const areNumbers = values.every(([first]) => /^\d/.test(first ?? "")) && isValue(values[0]);
  if (same > 0 && !isCase && (values.every(isValue) || areNumbers) && !isOtherItem(older, newer)) return true;

  const isBrief = Math.max(older.words.length, newer.words.length) <= 2 * LONGEST_VALUE;
  const isFollowed = VERBS.some(([state, change]) => {
    const [at, changedAt] = [older.signs[state][0], newer.signs[change][0]];
    return (
      at !== undefined &&
      changedAt !== undefined &&
      String(older.written.slice(0, at)) === String(newer.written.slice(0, changedAt))
    );
  });
  return isBrief && isFollowed && closeness >= LEAST_CLOSENESS && newer.words.some((word) => heldBy(older, word) < 1);
}

/** "Ticket 12 is open" and "Ticket 13 is closed": another number on the subject, and something else said of it. */
export function isOtherItem(older: Claim, newer: Claim): boolean {
  const [[noun, one, ...said], [same, other, ...saidNow]] = [older.written, newer.written];
  const areNumbers = [one, other].every((word) => /^\d+$/.test(word ?? ""));
  return noun === same && areNumbers && one !== other && said.length > 1 && String(said) !== String(saidNow);
}

/** "Deploy the admin console on Thursdays" and "Deploy the public website on Thursdays": one thing said of two others. */
export function isOtherThing(older: Claim, newer: Claim): boolean {
  if (shows(newer, ...CHANGES)) return false;
  const leads = leadsOfOwnThings(older, newer);
  return leadsOfOwnThings(newer, older).some((lead) => leads.includes(lead));
}

/** The word before each "the" and a compound that the other claim lacks. What ends a claim is mostly its value, and no thing. */
function leadsOfOwnThings({ words, written }: Claim, other: Claim): string[] {
  if (words.length > LONGEST_RULE) return [];
  return words.flatMap((word, place) => {
    const [lead, article] = [written[word.at - 2], written[word.at - 1]];
    const isOwn = word.sort === "plain" && words[place + 1]?.at === word.at + 1 && heldBy(other, word) < 1;
    const isValue = place + 2 >= words.length && !/^(?:for|of)$/.test(lead);
    return lead && article === "the" && isOwn && !isValue ? [lead] : [];
  });
}
