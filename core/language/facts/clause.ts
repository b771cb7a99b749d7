import type { Link } from "./grammar.ts";
import type { Predicate } from "./predicate.ts";
import type { Relation } from "./relations.ts";
import type { Word } from "./words.ts";

/** A content word in its place. */
export interface Term extends Word {
  /** The preposition that governs it, as written. */
  readonly preposition: string;
  /** What that preposition says. */
  readonly link: Link;
  /** Shared by the terms of one noun phrase. */
  readonly phrase: number;
}

/** What one clause says: a subject (with whatever narrows it), a relation, and an object that holds the value. */
export interface Clause {
  readonly subject: readonly Term[];
  readonly relation: Relation;
  /** The verb as written, or the sign in its place; empty when there is neither. */
  readonly verb: string;
  readonly object: readonly Term[];
  /** What it says no longer holds: the X of "from X to Y" and of "Y instead of X". */
  readonly former: readonly Term[];
  readonly tense: Predicate["tense"];
  readonly negations: number;
  /** Whether it says that something has changed. */
  readonly marked: boolean;
  /** Whether it names the holder of a post first: "Bob owns billing" is read as "billing's owner is Bob". */
  readonly inverted: boolean;
  readonly person: "self" | "group" | undefined;
  /** Whether it speaks of "a" thing, of which there may be more. */
  readonly indefinite: boolean;
  /** Whether its object joins things with "and" or commas. */
  readonly lists: boolean;
  /** Its words such as "always" and "can". */
  readonly force: readonly string[];
}

/** The number of the phrase that follows the verb. Those of the subject are lower. */
export const AFTER_VERB = 1000;

export function states({ relation }: Clause, ...names: string[]): boolean {
  return names.includes(relation.name);
}

export function hasKey(terms: readonly Term[], key: string): boolean {
  return terms.some((term) => term.key === key);
}

export function isLinked({ link }: Term, ...links: Link[]): boolean {
  return links.includes(link);
}

export function isOfKind({ kinds }: Word, ...wanted: string[]): boolean {
  return kinds.some((kind) => wanted.includes(kind));
}

export function isTemporal(word: Word): boolean {
  return isOfKind(word, "date", "time", "frequency");
}

export function isNumber({ tag }: Word): boolean {
  return tag === "NUM";
}
