import { wordSet } from "../word-set.ts";
import { FORMERLY } from "./rewrite.ts";

/** Prepositions by what they say. Those of place and time are one link, since people swap them freely. */
const LINKS = {
  at: "at on in inside в во на",
  to: "to into onto к",
  from: "from из от",
  for: "for для",
  with: "with с со",
  by: "by via through using через по",
  of: "of у",
  as: "as как",
  per: "per за",
  after: "after since после",
  before: "before перед",
  until: "until till до",
  without: "without без",
  except: "except кроме",
  during: "during при",
  under: "under под",
  over: "over над",
  about: "о об про",
  than: "than чем",
  former: FORMERLY,
};

export type Link = keyof typeof LINKS | "";

export const LINK_OF = new Map(
  Object.entries(LINKS).flatMap(([link, list]) => [...wordSet(list)].map((word) => [word, link as Link] as const)),
);

export const NEGATION = wordSet("not no never avoid не нет никогда нельзя");
export const NEGATIVE_VERB = /^(?:hate|dislike|ненави)/;
export const NOW = wordSet("now теперь");
export const NEW = /^(?:new|нов(?:ый|ая|ое|ые|ую))$/;
export const CONJUNCTION = wordSet("and , & и");
export const COPULA_SIGN = wordSet(": = — – -");
export const INDEFINITE = wordSet("a an some");
export const SELF = wordSet("i me my mine я меня мне мой моя мое мои моего моей мою");
export const GROUP = wordSet("we us our мы нас нам наш наша наше наши нашего нашей нашу");
export const BACK_REFERENCE = wordSet("it they he she this that он она оно они");
export const HELPER = wordSet("do does did will have has had be is are am was were been being got");

/** Words that say how firmly something holds, and leave the matter the same. */
export const FORCE = wordSet(`always never must should shall usually normally typically can still
  всегда никогда надо нужно должен должна должны обычно можно`);

/** Words that add nothing to a note. */
export const FILLER =
  wordSet(`the a an please currently really just recently finally officially already again very every each !
  пожалуйста сейчас очень недавно уже снова же ни а каждый каждую`);

/** Whether a word shapes a clause without naming anything in it. */
export function isFunctionWord(word: string): boolean {
  return [NEGATION, CONJUNCTION, SELF, GROUP, FORCE, FILLER].some((set) => set.has(word));
}
