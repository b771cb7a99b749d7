/** Finds a lasting preference in a person's message: "no, we use uv here". A rule waits for them to read it, so this is strict. */
import { isMereQuestion } from "../language/question.ts";
import { wholeWords } from "../language/whole-words.ts";
import { sentencesIn } from "./digest/quote.ts";
import { subjectTerms } from "./routine.ts";

/** A longer message is a task's specification, whose "always" and "never" are about that task. */
const LONGEST = { message: 600, sentence: 240 };

const REFUSAL = /^(?:no+|nope|нет)[,.!:—– -]+/iu;
const HERE = wholeWords(
  `here, in this (?:repo|repository|project|codebase|team), здесь, тут, в (?:этом )?(?:проекте|репозитории)`,
);
const WE_DO = wholeWords(`we (?:only |don['’]t |do not )?(?:use|prefer), (?:мы|у нас) (?:\\p{L}+ )?(?:не )?использу~`);
const LASTING = new RegExp(
  [
    `^(?:(?:please|and|also|remember(?: to)?|пожалуйста|и|запомни)[,:]? )*${wholeWords(`always, never(?! mind), (?:do not|don['’]t) ever, всегда, никогда не`)} (?!\\p{L}+(?:ed|[^s]s|ing|[еиюая]т|л[аои]?|тся)(?!\\p{L}))`,
    wholeWords(`from now on, going forward, in (?:the )?future,? (?:please|always|never|use|don['’]t),
      впредь, отныне, с этого момента, у нас (?:не )?принято`),
    `^${wholeWords(`(?:we|i) (?:always|never) (?:use|prefer|want)`)}`,
    `^${WE_DO}.*${HERE}|^${HERE},? ${WE_DO}|^мы ${HERE} (?:не )?использу`,
  ].join("|"),
  "iu",
);
const CORRECTS = new RegExp(`^${WE_DO}`, "iu");

/** The sentences that state one, as they were said. */
export function preferenceIn(message: string): string | undefined {
  if (message.length > LONGEST.message) return undefined;
  const stated = sentencesIn(message.replace(REFUSAL, "")).filter(
    (sentence, at) =>
      (LASTING.test(sentence) || (at === 0 && REFUSAL.test(message) && CORRECTS.test(sentence))) &&
      sentence.length <= LONGEST.sentence &&
      subjectTerms(sentence).length > 0 &&
      !isMereQuestion(sentence),
  );
  return stated.join(" ") || undefined;
}
