import { englishStem, russianStem } from "../stemmers.ts";

/** Each group is one thing; its first word stands for the rest. */
const SYNONYMS = `production prod прод продакшн продакшен проде прода; staging stage стейджинг стейдж стенд;
  development dev дев; database db бд база; postgres postgresql pg постгрес; kubernetes k8s; javascript js; typescript ts;
  node nodejs node.js; go golang; mongodb mongo; repository repo репозиторий; configuration config; application app;
  environment env; directory dir folder; documentation docs; maximum max; minimum min; favourite favorite fav;
  colour color; grey gray; standup stand-up; email e-mail; mother mom mum; father dad; child kid children;
  authentication auth; macos osx; vscode vs-code; lead leader; manager boss;
  required mandatory; allowed permitted; forbidden banned prohibited; enabled on; disabled off; done finished completed;
  short brief concise terse; detailed verbose; manual manually; automatic automatically automated; remote remotely;
  informal casual; bike bicycle; warn warning; выключен отключен; короткие краткие; подробные развернутые;
  oncall on-call; день дня дней дню; monday mon; tuesday tue tues; wednesday wed; thursday thu thurs; friday fri;
  january jan; february feb; march mar; april apr; august aug; september sep sept; october oct; november nov; december dec;
  май мая мае; пятница пт; понедельник пн; вторник вт; четверг чт`;

/** Their stems are those of other words: product, developer, local, engine, organ. */
const UNSTEMMED = /^(?:production|development|developer|locale|engineer|organization|university)s?$/;

const STANDS_FOR = new Map(
  SYNONYMS.split(";").flatMap((group) => {
    const words = group.trim().split(/\s+/);
    return words.map((word) => [word, words[0] ?? word] as const);
  }),
);
const STEM_STANDS_FOR = new Map([...STANDS_FOR].map(([word, first]) => [stem(word), stem(first)]));

function stem(word: string): string {
  if (UNSTEMMED.test(word)) return word.replace(/s$/, "");
  if (/^[a-z]{4,}$/.test(word)) return englishStem(word);
  return /^[а-я-]+$/.test(word) ? russianStem(word) : word;
}

/** A lower-case word in its usual spelling, with its ending. */
export function spellingOf(word: string): string {
  return STANDS_FOR.get(word) ?? word;
}

/** What the forms and synonyms of a lower-case word share. An identifier is its own key. */
export function keyOf(word: string): string {
  const stemmed = stem(spellingOf(word));
  return /[а-я]/.test(stemmed) ? (STEM_STANDS_FOR.get(stemmed) ?? stemmed) : stemmed;
}

/** The keys of words parted by white space. */
export function keySet(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/).map(keyOf));
}
