import { wholeWords } from "../whole-words.ts";

/** Stands before a value that no longer holds. */
export const FORMERLY = "instead-of";

type Rewrite = readonly [pattern: RegExp, replacement: string];

function words(alternatives: string, replacement: string): Rewrite {
  return [new RegExp(wholeWords(alternatives), "giu"), replacement];
}

const SPELLING: readonly Rewrite[] = [
  [/[’`]/g, "'"],
  [/ё/gi, "е"],
  words("can't, cannot, cant", "can not"),
  words("won't", "will not"),
  [/\b(do|does|did|is|are|was|were|has|have|should|must|would|could)n'?t\b/gi, "$1 not"],
  words("i'm, im", "I am"),
  [/'re\b/gi, " are"],
  [/'ve\b/gi, " have"],
  [/'ll\b/gi, " will"],
  [/\b(it|he|she|that|there)'s\b/gi, "$1 is"],
  [/(?<=\p{L})'s\b/giu, ""],
  [/\b(vs|github|gitlab) (code|actions|ci)\b/gi, "$1-$2"],
  [/\b(in|on) (progress|call)\b/gi, "$1-$2"],
  [/\b(mrs?|ms|dr|st)\. /gi, "$1 "],
  [/\btime zone\b/gi, "timezone"],
  [/\b([ap])\.m\./gi, "$1m"],
  [/^(?:the )?user (?=\w+(?:s|ed|ly)\b|is|has|now|no |never|always|just|left|can)/i, "I "],
  [/^пользователь /i, "я "],
  [
    /^у (?:меня|нас) (теперь )?(?:есть )?(?=(?:\d+|од[ин]{2}а?|одна|дв[ае]|двое|три|трое|четыре|пять|шесть|семь|восемь|девять|десять) )/i,
    "$1есть ",
  ],
  [/^мне (теперь )?(?=\d+ (?:год|лет))/i, "мой возраст $1"],
  words("got (married|engaged|divorced)", "is now $1"),
  words("twice", "2 times"),
  words("years old", "years"),
  words("(?:just )?turned (\\d+)", "is now $1 years"),
  words("up to(?= \\d)", "about"),
  words("у меня", "мой"),
  words("у нас", "наш"),
  words("в (секунду|минуту|час|день|месяц|год)", "за $1"),
  words("баз[аыуе] данных", "база"),
];

const CHANGE: readonly Rewrite[] = [
  [/^(?:update|upd|correction|actually|edit|поправка|уточнение|обновление|апдейт)[:,] /i, "now "],
  [/^(?:fyi|btw|note|reminder|remember|heads up|ok|кстати|запомни|напоминание)(?:[:,]| that) /i, ""],
  words("no longer, no more", "now not"),
  words("больше не, уже не", "теперь не"),
  words("больше нет", "теперь нет"),
  words(
    `any ?more, any longer, from now on, going forward, these days, nowadays, as of (?:today|now), starting today, instead(?! of), actually,
    отныне, впредь, с сегодняшнего дня, на самом деле`,
    "now",
  ),
  words("used to be", "was"),
  words("used to(?= \\p{L})(?<!(?:is|are|be) used to)", "did"),
  words("gave up(?: on)?, given up", "quit"),
  words("got rid of, (?:moved|migrated|switched) (?:away from|off(?: of)?)(?!.* to )", "dropped"),
  words(
    "went (?:up|down|back), gone (?:up|down), (?:rolled|brought) (?:back|forward), dropped(?= (?:from \\S+ )?to )",
    "changed",
  ),
  [/\b(moved|pushed|switched|changed|bumped) (?:back|up|over|out|forward)\b/gi, "$1"],
  words("(?:started|began) (?=\\w+ing\\b)(\\w+)", "now $1"),
  words("(?:started|got|took|have|has) a new job", "now work"),
  words("(?:took|taken|takes|taking) over(?: as)?", "now owns"),
  words("(?:is|am|are)( now)? (?:responsible for|in charge of)", "$1 owns"),
  words("turned on, switched on, включил[аи]?", "enabled"),
  words("turned off, switched off, (?:вы|от)ключил[аи]?", "disabled"),
  words("(?:go|goes) by", "named"),
  words("по-(английски|русски|немецки|французски)", "на $1й"),
  words("call me", "I am named"),
];

const FORMER_VALUE: readonly Rewrite[] = [
  [/\b(?:replaced|swapped) (.{1,40}?) (?:with|by|for) /i, "switched from $1 to "],
  [/^(.{1,40}?) (?:was|were|has been|is|got) replaced (?:by|with) /i, "switched from $1 to "],
  [/^(.{1,40}?) (?:replaces|replaced|has replaced) (\S+)/i, "switched to $1 from $2"],
  [/(?<!\p{L})заменил[аи]? (.{1,40}?) на /iu, "перешли с $1 на "],
  [/(\S*\d\S*) ?(?:->|→) ?(\S*\d\S*)/, `now $2 ${FORMERLY} $1`],
  [
    /(?:, | \()(?:it )?(?:was|previously|formerly|(?:up|down) from|было|был|была|раньше(?: был[аои]?)?) (?=\S+(?: \S+)?$)/i,
    ` ${FORMERLY} `,
  ],
  [/(?:, (?:and )?| \(| and )not (?=\S+(?: \S+){0,2}$)|,? а не /i, ` ${FORMERLY} `],
  [/(?<=\bprefers? .{1,40}) (?:over|to) (?=\S+(?: \S+)?$)(?<!prefers? to )/i, ` ${FORMERLY} `],
  words("instead of, rather than, in place of, вместо", FORMERLY),
];

const REWRITES = [...SPELLING, ...CHANGE, ...FORMER_VALUE];

/** Says each thing in one way, so that the parser has few forms to know: "isn't … anymore" becomes "is not … now". */
export function rewrite(text: string): string {
  return REWRITES.reduce((result, [pattern, replacement]) => result.replace(pattern, replacement), text);
}
