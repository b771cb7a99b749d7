/** Tells talk that only steers the work ("go ahead", "commit and push", "Pushed.") from talk that says what it is about. */
import { isEveryday, termsOf } from "../search/terms.ts";

/** The steps that every piece of work has, and the words that wave them through. */
const STEERING = `ahead proceed resume retry rerun redo undo done finish finished fix fixed fail failing failed pass passing green
  commit committed push pushed pull merge merged rebase pr lint test tests run check apply implement address review comment comments
  change changes update file files branch main option please pls plz thx ty cheers yep yup nope lgtm agreed approve approved correct exactly
  awesome noted understood welcome let lets successfully complete completed everything else anytime problem
  коммит закоммить пуш запушь запушил мерж исправь почини тесты запусти проверь готово дальше да нет ага верно согласен вперёд принято понял`;

let steering: Set<string> | undefined;

/** The terms of a text that could tell one piece of work from another. */
export function subjectTerms(text: string): string[] {
  steering ??= new Set(termsOf(STEERING));
  return termsOf(text).filter((term) => !steering?.has(term) && !isEveryday(term) && !/^(?:\d{1,2}|[a-z])$/.test(term));
}

export function isRoutine(text: string): boolean {
  return text.length < 200 && subjectTerms(text).length === 0;
}
