/** Values in talk, each with what it is the value of: "from now on, start branch names with `feat/`". */
import { INSTRUCTING } from "../language/signs.ts";
import { termsOf } from "../search/terms.ts";

export interface Setting {
  readonly value: string;
  /** The last terms before the value, in order. */
  readonly subject: readonly string[];
}

/** Quoted, or a number. */
const VALUE =
  /(?<![\p{L}\p{N}#/.:-])(?:['"`‘“«]([^\s'"`’”»]{1,40})['"`’”»]|(\d[\d.:]*\d|\d)(?![\p{L}\p{N}.:/-]*[\p{L}\p{N}]))/gu;
const SUBJECT = { least: 3, most: 6 };
const INSTRUCTING_WORDS = new RegExp(INSTRUCTING, "giu");

export function settingsIn(sentence: string): Setting[] {
  const settings: Setting[] = [];
  let start = 0;
  for (const { 0: found, 1: quoted, 2: number, index } of sentence.matchAll(VALUE)) {
    const clauses = sentence
      .slice(start, index)
      .replace(INSTRUCTING_WORDS, " ")
      .split(/[,:;] /)
      .map(termsOf);
    // An earlier clause is read only where the value's own says too little: "For branch names, use…".
    const from = clauses.findLastIndex((_, at) => clauses.slice(at).flat().length >= SUBJECT.least);
    const own = clauses.slice(Math.max(0, from)).flat().slice(-SUBJECT.most);
    // In "open it with A and close it with B", the second leans on the first for all but its verb.
    const borrowed = own.length === 1 ? (settings.at(-1)?.subject.slice(1 - SUBJECT.least) ?? []) : [];
    settings.push({ value: (quoted ?? number).replace(/[.,]$/, ""), subject: [...own, ...borrowed] });
    start = index + found.length;
  }
  return settings.filter(({ subject }) => subject.length >= SUBJECT.least);
}

/** Whether a newer setting gives an older one another value. */
export function resets(was: Setting, is: Setting): boolean {
  const isNumber = ({ value }: Setting): boolean => /^\d/.test(value);
  const shared = new Set(was.subject.filter((term) => is.subject.includes(term)));
  if (was.value === is.value || isNumber(was) !== isNumber(is) || shared.size < SUBJECT.least) return false;
  const [one, other] = [was, is].map(({ subject }) => {
    const places = [...shared].map((term) => subject.lastIndexOf(term));
    const [first, last] = [Math.min(...places), Math.max(...places)];
    return {
      isNarrowed: subject.slice(first, last).some((term) => !shared.has(term)),
      hasLead: first > 0,
      goesOn: last < subject.length - 1,
    };
  });
  // "test file names" are not "test names". A word of each one's own at either end makes two things of them too.
  return !one.isNarrowed && !other.isNarrowed && !(one.hasLead && other.hasLead) && !(one.goesOn && other.goesOn);
}
