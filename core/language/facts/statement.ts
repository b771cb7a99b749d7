import { wholeWords } from "../whole-words.ts";
import type { Clause } from "./clause.ts";
import { BACK_REFERENCE } from "./grammar.ts";
import { parseClause } from "./parse-clause.ts";
import { predicateOf } from "./predicate.ts";
import { rewrite } from "./rewrite.ts";
import { tokensOf, type Word, wordsOf } from "./words.ts";

/** What a short English or Russian text says. */
export interface Statement {
  readonly clauses: readonly Clause[];
  /** Its "if" and "when" parts. Statements under different conditions are about different things. */
  readonly condition: string;
  /** Its reasons and the dates of its changes. They add to a text without altering its claim. */
  readonly aside: string;
  /** The environments and numbered things that it names. */
  readonly scope: string;
  /** Whether it is a guess, a wish, a question or hearsay, or holds only for a while. */
  readonly unsure: boolean;
  /** Whether it says that it comes on top of what is known: "also", "another". */
  readonly additive: boolean;
}

function upToPause(openers: string): RegExp {
  return new RegExp(`(?:, ?)?${wholeWords(openers)}(?:[^,;.]|[,.](?=\\S))*,?`, "giu");
}

const CONDITION = upToPause("if, when, whenever, unless, while, until(?= \\w+ (?:is|are)), если, когда, пока");
const REASON = upToPause(`because, due to, so that, as of, effective, starting(?= \\w), per(?= \\w+ request),
  to (?:reduce|save|avoid|fix|cut|speed|improve|match|prevent), потому что, так как, из-за, чтобы, начиная с`);
const WHEN_IT_CHANGED = new RegExp(
  wholeWords(`yesterday, last (?:night|week|month|year|sprint|weekend|spring|summer|autumn|fall|winter), this morning,
    \\S+ (?:days?|weeks?|months?|years?) ago, вчера, (?:на|в) прошло[йм] \\p{L}+, (?:\\S+ )?(?:дн|недел|месяц|год)~ назад`),
  "giu",
);
const UNSURE = new RegExp(
  `\\?|${wholeWords(`maybe, perhaps, probably, possibly, might, may(?= [a-z]{2,})(?<!(?:in|of|\\d) may), could, would, seems?, thinks?, thinking,
    considering, consider, plan(?:s|ning)? (?:to|on), going to, wants? to, hop(?:e|es|ing), propos~, suggest~, tr(?:y|ying|ied), says?, said,
    claims?, sometimes, occasionally, temporarily, for now, almost, someday,
    возможно, наверное, может, кажется, вроде, дума~, планиру~, хо(?:чу|чет|тим|тят), собира(?:юсь|ется|емся), предл[ао]~, (?:по)?пробу~,
    говорят, сказал~, иногда, временно, бы`)}`,
  "iu",
);
const ADDITIVE = new RegExp(
  wholeWords(
    `also, too(?! \\w), as well, another, additionally, in addition, one of, тоже, также, еще, один из, одна из`,
  ),
  "iu",
);
const PAUSE =
  /[.;!,](?:\s+|$)|\n| (?:but|so|но) | and (?=(?:i|we|now|it|the)\b)| \((?=\S+ )| [—–-] (?=[a-z']+ [a-z']+ [a-z']+)/iu;
const COMMA: Word = { text: ",", lemma: ",", key: ",", tag: "PUNCT", kinds: [] };

export function statementOf(text: string): Statement {
  const plain = rewrite(text.normalize("NFKC").trim().replace(/[.!]$/, ""));
  const unconditional = plain.replace(CONDITION, " ");
  const claim = unconditional.replace(REASON, " ").replace(WHEN_IT_CHANGED, " ");
  const clauses = inheritSubjects(splitClauses(claim).map(parseClause));
  const terms = clauses.flatMap(({ subject, object }) => [...subject, ...object]);
  return {
    clauses,
    condition: spell(plain.match(CONDITION)),
    aside: spell([...(unconditional.match(REASON) ?? []), ...(unconditional.match(WHEN_IT_CHANGED) ?? [])]),
    scope: [...new Set(terms.filter(({ kinds }) => kinds.includes("scope")).map(({ key }) => key))].join(" "),
    unsure: UNSURE.test(claim),
    additive: ADDITIVE.test(claim),
  };
}

function spell(parts: readonly string[] | null): string {
  return tokensOf((parts ?? []).join(" ").toLowerCase())
    .filter((token) => !/^(?:,|the|a|an)$/.test(token))
    .join(" ");
}

/** A piece with no verb is no clause: it narrows the one beside it, as "in production," does. */
function splitClauses(text: string): Word[][] {
  const clauses: Word[][] = [];
  for (const words of text.split(PAUSE).map(wordsOf)) {
    if (words.length === 0) continue;
    const last = clauses.at(-1);
    if (last && !(predicateOf(last) && predicateOf(words))) last.push(COMMA, ...words);
    else clauses.push(words);
  }
  return clauses;
}

/** In "Anna left Acme, she works at Initech", the second clause is about Anna too. */
function inheritSubjects(clauses: readonly Clause[]): Clause[] {
  const [first] = clauses;
  return clauses.map((clause, at) => {
    const refers = clause.subject.every(({ text }) => BACK_REFERENCE.has(text)) && clause.person === undefined;
    return first && at > 0 && refers ? { ...clause, subject: first.subject, person: first.person } : clause;
  });
}
