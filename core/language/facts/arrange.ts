import { AFTER_VERB, type Clause, isLinked, states, type Term } from "./clause.ts";
import { keyOf } from "./keys.ts";
import { ATTRIBUTE, POST } from "./nouns.ts";
import { isState } from "./predicate.ts";
import { BE, relationOf } from "./relations.ts";

/** Puts the thing described in the subject and its value in the object, whichever came first. */
export function arrange(clause: Clause): Clause {
  return stateFirst(clause) ?? postHeld(clause) ?? valueGiven(clause) ?? valueFirst(clause) ?? clause;
}

function directObject({ object }: Clause): Term[] {
  return object.filter(({ phrase }) => phrase === AFTER_VERB);
}

/** The holder of a post is a name, though it opens the clause and so its capital shows nothing. */
function asName(term: Term): Term {
  return { ...term, tag: "PROPN" };
}

/** "Disabled telemetry" is "telemetry is now disabled". */
function stateFirst(clause: Clause): Clause | undefined {
  const [first, ...rest] = clause.subject;
  if (!first || !isState(first) || clause.verb !== "") return undefined;
  return { ...clause, subject: [...rest, ...clause.object], object: [first], marked: true };
}

/** "Bob owns billing" and "billing is owned by Bob" are "billing's owner is Bob". */
function postHeld(clause: Clause): Clause | undefined {
  const { subject, object, relation } = clause;
  if (relation.arity !== "post" || clause.indefinite) return undefined;
  const passive = object.some((term) => isLinked(term, "by"));
  if (!passive && object[0]?.link === "at") return undefined;
  const thingFirst = passive || subject[0]?.preposition === "за";
  const [thing, holder] = thingFirst ? [subject, object] : [object, subject];
  const bare = (term: Term): Term => ({ ...term, preposition: "", link: "" });
  const { name } = relation;
  const post: Term = {
    text: name,
    lemma: name,
    key: keyOf(name),
    tag: "NOUN",
    kinds: [],
    preposition: "",
    link: "",
    phrase: 0,
  };
  return {
    ...clause,
    subject: [...thing.map(bare), post],
    relation: BE,
    object: holder.map(bare).map(asName),
    inverted: !thingFirst,
  };
}

/** "Raised the timeout for uploads to 60s" is about the timeout for uploads. */
function valueGiven(clause: Clause): Clause | undefined {
  const { subject, object, relation, verb } = clause;
  if ((relation.arity !== "change" && verb !== "set") || states(clause, "join", "become")) return undefined;
  const value = object.findIndex((term) => isLinked(term, "to", "until") || /^(?:на|во?)$/.test(term.preposition));
  const start = value < 0 && /^rewr/.test(verb) ? directObject(clause).length : value;
  return start <= 0
    ? undefined
    : { ...clause, subject: [...subject, ...object.slice(0, start)], object: object.slice(start) };
}

/** "Tom is my manager" is "my manager is Tom". */
function valueFirst(clause: Clause): Clause | undefined {
  const { subject, object } = clause;
  const plain = /^(?:is|are|—)$/.test(clause.verb) && !clause.indefinite;
  if (!plain || subject.length === 0 || subject.some(({ key }) => ATTRIBUTE.has(key))) return undefined;
  const direct = directObject(clause);
  const namesAttribute = clause.person
    ? ATTRIBUTE.has(direct.at(-1)?.key ?? "")
    : direct.some(({ key }) => POST.has(key));
  return namesAttribute ? { ...clause, subject: object, object: subject.map(asName), inverted: true } : undefined;
}

/** The state that a change left behind: whoever "moved to Oslo" lives there, and whoever "switched to Zed" uses it. */
export function outcomeOf(clause: Clause): Clause {
  const { relation, marked, object } = clause;
  if (relation.arity !== "change" || !marked) return clause;
  const verb = outcomeVerb(clause);
  const link = verb === "live" ? "at" : "";
  const value = object.map(
    (term): Term => (term.phrase === object[0]?.phrase ? { ...term, preposition: "", link } : term),
  );
  return { ...clause, relation: relationOf(verb, "") ?? BE, object: value };
}

function outcomeVerb(clause: Clause): string {
  const [value] = clause.object;
  if (states(clause, "join")) return "work";
  if (states(clause, "rename")) return "named";
  const isPlace = value?.tag === "PROPN" && value.kinds.length === 0 && isLinked(value, "to", "at");
  if (states(clause, "move") && isPlace) return "live";
  return clause.subject.length === 0 && !states(clause, "become") ? "use" : "be";
}
