import type { Alignment } from "./alignment.ts";
import { type Clause, hasKey, isLinked, isNumber, states, type Term } from "./clause.ts";
import { BACK_REFERENCE } from "./grammar.ts";
import { ATTRIBUTE, COLLECTION, OMISSIBLE, OURSELVES, POST, PROJECT_PART, SINGLES_OUT } from "./nouns.ts";

/** Whether two clauses speak of one thing. */
export function sameSubject(alignment: Alignment): boolean {
  const { older, newer } = alignment;
  // A number is too common to show by itself which thing is meant.
  const retracts = alignment.retracts && !newer.clause.former.every(isNumber);
  if (!retracts && (onlyMentions(older.clause, newer.clause) || onlyMentions(newer.clause, older.clause))) return false;
  const people = [older.clause.person, newer.clause.person];
  if (people.includes("self") && people.includes("group")) return false;
  // "Took over from Nina" names the post by its last holder.
  if (retracts && newer.clause.inverted) return [...older.subject, ...newer.subject].every(({ key }) => POST.has(key));
  if (older.subject.length > 0 && newer.subject.length > 0) return false;
  if (BACK_REFERENCE.has(older.clause.subject.map(({ text }) => text).join(" "))) return false;
  if (areNamesakes(older.clause.subject[0], newer.clause.subject[0])) return false;
  const [fuller, barer] = older.subject.length > 0 ? [older, newer] : [newer, older];
  if (barer.clause.subject.length > 0) {
    return fuller.subject.every(({ key }) => OMISSIBLE.has(key) || (retracts && ATTRIBUTE.has(key)));
  }
  // The barer one says only "I" or "we". Naming the old value tells which of our things it means.
  const ours = barer.clause.person !== "self";
  return fuller.subject.every(
    ({ key }) => (ours && OURSELVES.has(key)) || (retracts && (ATTRIBUTE.has(key) || (ours && PROJECT_PART.has(key)))),
  );
}

/** "We use Zod in the backend" mentions the backend, but "we host the site on Vercel" is about the site. */
function onlyMentions(clause: Clause, other: Clause): boolean {
  if (other.subject.some(({ key }) => hasKey(clause.subject, key)) || states(clause, "store", "host", "deploy", "drop"))
    return false;
  const isIncidental = (term: Term): boolean =>
    !OMISSIBLE.has(term.key) && term.kinds.length === 0 && !isLinked(term, "for");
  return clause.object.some((term) => hasKey(other.subject, term.key) && isIncidental(term));
}

/** Александр and Александра share a stem, as do Иванов and Иванова. */
function areNamesakes(a: Term | undefined, b: Term | undefined): boolean {
  if (!a || !b || a.link !== b.link) return false;
  const feminine = (name: string): string => (name.endsWith("й") ? `${name.slice(0, -1)}я` : `${name}а`);
  return feminine(a.text) === b.text || feminine(b.text) === a.text;
}

/** The noun that a subject is about. English has it last; Russian first, or after an adjective. */
function headsOf({ subject }: Clause): Term[] {
  const nouns = subject.filter(({ link, text }) => link === "" && !/^(?:this|week|month|sprint)$/.test(text));
  return [...nouns.slice(-1), ...nouns.filter(({ text }) => /[а-я]/.test(text)).slice(0, 2)];
}

function isSingledOut({ subject }: Clause): boolean {
  return subject.some(({ key }) => SINGLES_OUT.has(key));
}

/** Whether the subject names an attribute that has one value: "the port", "my favourite band", `LOG_LEVEL`. */
export function namesAttribute(clause: Clause): boolean {
  const isSetting =
    clause.verb === "=" || (/^:?$/.test(clause.verb) && clause.subject.some(({ text }) => text.includes("_")));
  const isSingular = ({ text }: Term): boolean => !/..[^su]s$/.test(text);
  return (
    isSetting || isSingledOut(clause) || headsOf(clause).some((head) => ATTRIBUTE.has(head.key) && isSingular(head))
  );
}

/** Whether the subject is a heading under which entries pile up: "my hobby", "todo". */
export function namesCollection(clause: Clause): boolean {
  return !isSingledOut(clause) && headsOf(clause).some(({ key }) => COLLECTION.has(key));
}
