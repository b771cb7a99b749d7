/** Longer text holds context that is worth keeping, whatever it ends with. */
const LONGEST_QUESTION = 1000;

const SENTENCE_END = /(?<=[.!?؟]["'”»)]*)\s+|(?<=[。！？])|\n/u;
const ABBREVIATION = /\b(?:e\.g|i\.e|vs|etc|mrs?|ms|dr)\.|(?<!\p{L})т\. ?[едп]\./giu;
const INITIAL = /(?<!\p{L})(\p{Lu})\./gu;

/** A question mark that follows a word, and so is not an operator, a quoted sign or `$?`. */
const QUESTION_MARK =
  /(?:[\p{L}\p{N}\p{M})\]"'`”»%+#/][?？؟][?？!！]*|[\p{L}\p{N}] [?？])(?:\s|\p{Extended_Pictographic}|\uFE0F)*$/u;
const NAMES_THE_SIGN = /(?:with|use|by|is|as|placeholder|wildcard|operator|знак|символ) \?$/iu;

const AUXILIARY = "(?:is|are|was|were|do|does|did|can|could|should|would|will|has|have)(?:n['’]t)?";
const SUBJECT = "(?:i|we|you|they|he|she|there|anyone|anybody|someone)";

/** Word orders that only a question has, for those typed with no mark. "When the build fails, …" has none of them. */
const QUESTION_ORDER = new RegExp(
  [
    `(?:what|where|when|why|how|who)(?:['’]s| ${AUXILIARY}) (?!.*\\b(?:is|are|was)\\b.)`,
    `(?:which|whose|what|how (?:many|much|long|often))(?: (?!(?:${SUBJECT}|${AUXILIARY}) )[\\w-]+){0,2} (?:do|does|did|should|can|is|are) (?:${SUBJECT}|the|it|my|our) (?!.* (?:is|are|was|depends)\\b)`,
    `(?:is|are|does|did|can|could|should|would|will|do) ${SUBJECT} `,
    "(?:is|are|does) (?:the|it|this|that|my|our) ",
    "(?:почему|зачем|сколько|где|куда|откуда|кто|как(?:ой|ая|ое|ие|ую)|на каком|во сколько|что такое) ",
    "\\p{L}+ ли ",
    "¿",
    ".*(?:吗|ですか|ますか)$",
  ]
    .map((order) => `^${order}`)
    .join("|"),
  "iu",
);

/** Without a mark, a second clause or a full stop shows that the writer is telling. */
const TELLS = /[,:;=—–→]| -+>? |[.!。]$/u;
const PLEASANTRY = /^(?:hi|hey|hello|thanks|thank you|please|ok|okay|привет|спасибо|пожалуйста)\P{L}*$/iu;

/** Whether a text only asks. A question with its answer, or with any statement beside it, tells something. */
export function isMereQuestion(text: string): boolean {
  if (text.length > LONGEST_QUESTION) return false;
  const sentences = text
    .replace(ABBREVIATION, (short) => short.replaceAll(".", ""))
    .replace(INITIAL, "$1")
    .split(SENTENCE_END)
    .map((sentence) => sentence.trim())
    .filter((sentence) => /[\p{L}\p{N}]/u.test(sentence) && !PLEASANTRY.test(sentence));
  return sentences.length > 0 && sentences.every(asks);
}

const ABOUT_THE_PAST =
  /(?:^|[.?!]\s+|\b(?:know|explain|remember|(?:tell|remind) me) )(?:why|how come|who (?!is|are)|when (?:did|was|were)|what (?:changed|happened|was the reason)|which commit|почему|зачем|кто|когда (?:мы|был))/iu;

/** Whether a text asks why, when or by whom something came to be. "Can you fix it?" is a question too, but a request. */
export function asksAboutThePast(text: string): boolean {
  return text.length <= LONGEST_QUESTION && ABOUT_THE_PAST.test(text);
}

/** Longer than this, a prompt brings its own context, and a question in it is about that. */
const LONGEST_INQUIRY = 400;
const REQUEST =
  /\b(?:(?:can|could|would|will|shall|should)(?:n['’]t)? (?:you|we)|do (?:you|we) (?:want|need|mind|think)|(?:how|what) about|why (?:not|don['’]t)|let['’]s)\b|(?<!\p{L})(?:можешь|можете|можем|мог(?:ли)? бы|давай(?:те)?|как насч[её]т)(?!\p{L})/iu;
/** "How can we…" asks for a way, and "can you tell me…" for a fact. */
const WANTS_TO_KNOW =
  /\b(?:(?:how|where|when|which \w+|what \w+) (?:can|could|should) we|(?:tell|remind) me|remember|recall|(?:did|have|had)(?:n['’]t)? we|we ever|last time|what (?:was|were))\b|напомни|помнишь|в прошлый раз|мы уже/iu;
const POINTS_AT_THE_PRESENT =
  /\b(?:this|these|those|here|again|above|your?)\b|\b(?:is|does|would|will|did|was)(?:n['’]t)? (?:it|that)\b|\b(?:it|that)\?|, ?(?:right|yeah|yes|no|correct)\?|(?<!\p{L})(?:это|этот|эта|эти|здесь|тут|выше|ты)(?!\p{L})/iu;

/** Whether a text asks for something that may be known from before. A request does not, nor a question on the work at hand. */
export function seeksKnowledge(text: string): boolean {
  if (text.length > LONGEST_INQUIRY) return false;
  if (WANTS_TO_KNOW.test(text)) return true;
  const questions = text.split(SENTENCE_END).filter((sentence) => asks(sentence.trim()));
  return questions.some((question) => !REQUEST.test(question) && !POINTS_AT_THE_PRESENT.test(question));
}

function asks(sentence: string): boolean {
  if (QUESTION_MARK.test(sentence)) return !NAMES_THE_SIGN.test(sentence);
  return QUESTION_ORDER.test(sentence) && !TELLS.test(sentence);
}
