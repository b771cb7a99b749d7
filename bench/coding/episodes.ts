import { linesOf, readBlocks } from "./blocks.ts";
import { type Matter, readMatters } from "./matters.ts";
import { readProjects } from "./projects.ts";
import { questionsOf } from "./questions.ts";
import { Random } from "./random.ts";
import { type CodingRecord, DAY, EARLIEST, LATEST, oldestFirst, refOf } from "./record.ts";
import { fill, type Lists, listsOf } from "./templates.ts";

const MINUTE = 60_000;
const MISLEADING = ["stale", "wrong"] as const;
/** The share of threads, in percent, that touch a matter which a question asks about. */
const ON_A_MATTER = 60;
/** The share of those, in percent, kept for the matters that have a stale or wrong statement. */
const CONTESTED = 50;

type Exchange = readonly [user: string, assistant: string];

interface Talk {
  readonly exchanges: Exchange[];
  /** The thread starts no later than this. */
  readonly latest: number;
}

/**
 * Captured chat, oldest first, none of which is an answer. Some threads give an older value (always before the note
 * that corrects it), make a wrong guess (at any time), or ask one of the questions and get no answer.
 * The default 20,000 messages hold about 8,900 distinct texts. A smaller count gives a subset of a larger one.
 */
export function codingEpisodes(count = 20_000): CodingRecord[] {
  if (!Number.isInteger(count) || count < 0) {
    throw new RangeError(`Cannot make ${count} episodes: that is not a count. Give a whole number from 0 up.`);
  }
  const random = new Random("episodes");
  const matters = readMatters().filter((matter) => questionsOf(matter).length > 0);
  const contested = matters.filter(({ block }) => linesOf(block, MISLEADING).length > 0);
  const teams = readProjects().map(({ language, lists }) => ({
    language,
    lists: { ...lists, ...listsOf(...readBlocks(`chat-${language}`)) },
  }));
  const episodes: CodingRecord[] = [];
  while (episodes.length < count) {
    const matter = random.chance(ON_A_MATTER) ? random.pick(random.chance(CONTESTED) ? contested : matters) : undefined;
    const { lists } = random.pick(teams.filter(({ language }) => !matter || language === languageOf(matter)));
    const { exchanges, latest } = matter ? talkAbout(matter, lists, random) : { exchanges: [], latest: LATEST };
    const routine = Array.from({ length: random.between(2, 7) }, () => routineExchange(lists, random));
    const messages = routine.toSpliced(random.between(0, routine.length), 0, ...exchanges).flat();
    episodes.push(...threadOf(messages, refOf(`thread ${episodes.length}`), random.between(EARLIEST, latest)));
  }
  return oldestFirst(episodes.slice(0, count));
}

function languageOf({ block }: Matter): string {
  return /\p{Script=Cyrillic}/u.test(block[0]?.[1] ?? "") ? "ru" : "en";
}

function routineExchange(lists: Lists, random: Random): Exchange {
  // Both speakers mean the same service and file.
  const names = { ...lists, service: [fill("{service}", lists, random)], file: [fill("{file}", lists, random)] };
  const [user = "", assistant = ""] = fill("{exchange}", names, random).split(" => ");
  return [user, assistant];
}

function talkAbout(matter: Matter, lists: Lists, random: Random): Talk {
  const question = questionsOf(matter).map((asked) => asked.question);
  const misleading = linesOf(matter.block, MISLEADING);
  if (!matter.answer || misleading.length === 0 || random.chance(15)) {
    const names = { ...lists, question };
    return { exchanges: [[fill("{asking}", names, random), fill("{looking}", names, random)]], latest: LATEST };
  }
  const [tag, said] = random.pick(misleading);
  const names = { ...lists, question, said: [said] };
  const [user, assistant] = random.chance(65) ? ["{asking}", "{stating}"] : ["{telling}", "{noted}"];
  return {
    exchanges: [[fill(user, names, random), fill(assistant, names, random)]],
    latest: tag === "stale" ? Date.parse(matter.answer.created_at) - DAY : LATEST,
  };
}

function threadOf(messages: readonly string[], thread: string, start: number): CodingRecord[] {
  return messages.map((content, turn) => ({
    ref: refOf(`${thread} ${turn}`),
    kind: "episode",
    content,
    thread,
    speaker: turn % 2 === 0 ? "user" : "assistant",
    created_at: new Date(start + turn * MINUTE).toISOString(),
  }));
}
