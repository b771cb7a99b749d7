/** Most of what a model says on its way to a tool call only announces the call: "Let me run the tests:". */
import { sentencesIn } from "./digest/quote.ts";
import { subjectTerms } from "./routine.ts";

const INTENDS =
  /\b(?:let me|let['’]s|i['’]ll|i will|i['’]m going to|i need to|we need to|i should|time to)\b|^(?:сейчас|давай|проверю|посмотрю|запущу)/iu;
/** Only a message's last sentence leads into the call in these ways. */
const LEADS_IN = /^\W*(?:now|next|first|then|finally|\w+ing)\b|(?:[:…]|\.\.\.)$|^(?:теперь|сначала|далее)/iu;
const EXPLAINS =
  /\b(?:because|cause[ds]?|reason|culprit|turns out|due to|(?:bug|issue|problem|race|leak) (?:is|was|comes))\b|потому что|причина|из-за/iu;

/** How many telling terms make a finding, when it gives a cause and when it does not. */
const FINDING_TERMS = { explained: 3, plain: 7 };

/** For a message that no call is known to follow: the turn was cut short, or is still going on. */
export function leadsNowhere(text: string): boolean {
  return /:$|^\W*(?:now,? )?let me (?!know)/i.test(text) && isNarration(text);
}

/** For a message that a tool call follows: whether nothing is left of it but announcements and filler. */
export function isNarration(text: string): boolean {
  if (text.length > 1000) return false;
  const sentences = sentencesIn(text);
  const isAnnouncement = (sentence: string, at: number): boolean =>
    INTENDS.test(sentence) || (at === sentences.length - 1 && LEADS_IN.test(sentence));
  const told = sentences.filter((sentence, at) => !isAnnouncement(sentence, at)).join(" ");
  return subjectTerms(told).length < (EXPLAINS.test(told) ? FINDING_TERMS.explained : FINDING_TERMS.plain);
}
