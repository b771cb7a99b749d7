import type { Cosines, IsAsCloseAs } from "../profile.ts";
import { languageOf } from "./detect.ts";
import { overturns, type Verdict } from "./facts/overturn.ts";
import { repeats, repeatsClause } from "./facts/repeats.ts";
import { type Statement, statementOf } from "./facts/statement.ts";

/** What a newer text does to an older one. */
export type Change = "reinforce" | Verdict;

/** A longer text says too much for one changed value to void it. */
const LONGEST_STATEMENT = 320;

const CACHED_STATEMENTS = 2000;
const statements = new Map<string, Statement>();

/**
 * Judges a newer text against an older one, given the cosine of their vectors and the embedder's thresholds.
 * A wrong `replace` hides a true fact and a wrong `reinforce` drops the newer text, so doubt gives `conflict`.
 * Languages other than English and Russian get only `reinforce` and `new`.
 */
export function compareFacts(older: string, newer: string, cosine: number, cosines: Cosines): Change {
  const isAsCloseAs: IsAsCloseAs = (threshold) => cosine >= cosines[threshold];
  if (wording(older) === wording(newer)) return "reinforce";
  const languages = new Set([languageOf(older), languageOf(newer)]);
  if (languages.has("other")) return "new";
  if (Math.max(older.length, newer.length) > LONGEST_STATEMENT) return isAsCloseAs("conflict") ? "conflict" : "new";
  const [was, is] = [parse(older), parse(newer)];
  // "Москва" may be "Moscow", so across languages a differing word proves nothing.
  if (languages.size > 1) return judge(was, is, isAsCloseAs) === "replace" ? "conflict" : "new";
  return repeats(was, is) ? "reinforce" : judge(was, is, isAsCloseAs);
}

/** A text apart from its case, spacing and closing stop. */
function wording(text: string): string {
  return text
    .normalize("NFC")
    .toLowerCase()
    .replace(/\s+/g, " ")
    .trim()
    .replace(/ ?[.!。！]$/, "");
}

function parse(text: string): Statement {
  const statement = statements.get(text) ?? statementOf(text);
  if (statements.size >= CACHED_STATEMENTS) statements.clear();
  statements.set(text, statement);
  return statement;
}

/** The older statement is replaced only when each of its clauses is overturned or said again, so that nothing true is lost. */
function judge(older: Statement, newer: Statement, isAsCloseAs: IsAsCloseAs): Verdict {
  if (newer.additive || differ(older.scope, newer.scope) || differ(older.condition, newer.condition)) return "new";
  const fates = older.clauses.map((was, position) => {
    if (newer.clauses.some((is) => repeatsClause(was, is))) return "kept";
    // An unmarked later clause may lean on an earlier one for its subject.
    const candidates = newer.clauses.filter((is, at) => at === 0 || at === position || is.marked);
    const verdicts = candidates.map((is) => overturns(was, is, isAsCloseAs));
    return (
      verdicts.find((verdict) => verdict === "replace") ?? verdicts.find((verdict) => verdict === "conflict") ?? "new"
    );
  });
  const marked = newer.clauses.some((clause) => clause.marked);
  // Where two values differ unmarked, one may say what the other belongs to: "repo: web, branch: main".
  const ambiguous =
    !marked && (differ(older.aside, newer.aside) || fates.filter((fate) => fate === "replace").length > 1);
  const certain = older.scope === newer.scope && older.condition === newer.condition && !newer.unsure && !ambiguous;
  if (fates.includes("replace"))
    return certain && fates.every((fate) => fate === "replace" || fate === "kept") ? "replace" : "conflict";
  const hinted = marked && isAsCloseAs("changed");
  return fates.includes("conflict") || hinted ? "conflict" : "new";
}

/** Whether both are given, and are not the same. */
function differ(older: string, newer: string): boolean {
  return older !== "" && newer !== "" && older !== newer;
}
