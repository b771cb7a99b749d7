/** Words by which English and Russian show that something changed, or is likely to. They say nothing of what. */
import { wholeWords } from "./whole-words.ts";

const WORDS = {
  /** Something has stopped. */
  ended: `no longer, any ?more, any longer, no more, remov(?:ed|ing), delet(?:ed|ing), dropp(?:ed|ing), gone, goes away, retired, stopp(?:ed|ing), stop,
    quit, left, sold, cancell?ed, abandon~, deprecat~, obsolete, disabled, decommission~, (?:turned|switched|shut|is|are) (?:off|down for good), shut down,
    archived, closed, ended, (?:is|are) over, gave up, got rid, withdr[ae]wn?, scrapped, ditched, ripped out, unused, uninstalled, stepped down, against, took out, used to,
    on hold, out of date, outdated, no need, не надо, не нуж[ен]~, больше не, больше нет, уже не, убрал~, удал[иеё][лн]~, отказал~, отмен[иеё]~, отключ[иеё]~, выключ[иеё]~,
    закрыл~, закрыт[аоы]?, уш[её]л, ушла, уволил~, брос[иа]л~, перестал~, прода[лн]~, снял~, выпил[ие][лн]~, устарел~`,
  /** One thing has taken another's place. */
  switched: `mov(?:ed|ing), switch(?:ed|ing)?, migrated, replac(?:ed|es|ing), instead, rather than, in favou?r of, swapped, renamed, took over, tak(?:es|en|ing) over,
    handed, transferred, ported, convert(?:ed), rewr(?:ote|itten), rebuilt, reworked, chang(?:ed|es|ing), change of plans?, going with, settled on, decided, turned out,
    actually, reverted, started, became, split, renegotiated, promoted, переех~, переезд~, переш[её]?л~, переход(?:им), перев[её]л~, переведен~, перен[её]с~, замен[иеё]~, вместо, а не, переимен~, переустанов~, пересобра~, стал[аио]?, перепис~,
    поменя~, смени~, измени~, переда[лн]~, передума~, решили, оказал~, на самом деле`,
  /** A quantity or a date is another. */
  adjusted: `raised, lowered, increased, decreased, reduced, cut, bumped, doubled, halved, shortened, extended, trimmed, relaxed, tightened, upgraded, downgraded, updated,
    (?:went|goes|gone) (?:up|down), (?:up|down) (?:to|by), pushed, postponed, delayed, slip(?:s|ped), shifted, rescheduled, увелич~, уменьш~, сократ~, сокращ[её]н~, подн[яи]~, сниз~,
    повыс~, пониз~, урез~, продл[иеё]~, обнов[ил]~, сдвин~`,
  /** Trouble or waiting is over. */
  resolved: `fixed, fix, resolved, solved, repaired, patched, sorted, found, back, again, restored, resumed, re-?enabled, unblocked, lifted, merged, shipped, landed, released,
    launched, live, approved, accepted, rejected, signed, renewed, finished, completed?, done, opened, works, green, safe, fine, почин~, исправ[ил]~, нашл?[иеё]л?, снова, опять,
    вернул~, восстанов~, выкат~, раскат~, выш[ел]л?[аои]?, одобр~, законч~, заверш~, открыл~, запущен~, смерж~`,
  /** It holds from some time on. A text on "a new" thing brings in one more, and ends none. */
  since: `now, nowadays, these days, since, as of, from (?:now|here|today|next|this|\\p{L}+day), starting, effective, going forward, moving forward, today, yesterday,
    this (?:morning|week|month), last (?:week|month|night|sprint), (?<!^a )new, теперь, сейчас, отныне, впредь, нов(?:ый|ая|ое|ые), сегодня, вчера, уже, с (?:понедельника|версии|этого)`,
  /** It comes on top of what there was. */
  added: `also, too, as well, another, added, adds?, second, additional~, тоже, также, ещ[её], добав~, появил~`,
  /** A limit or a chore is gone. */
  freed: `all, every\\p{L}*, any\\p{L}*, automatic~, itself, can, may, optional, все[хм]?, люб(?:ой|ая|ые), кажд~, сам[аио]?, автоматическ~, можно, может`,
  forbidding: `never, do not, don['’]t, must not, никогда, нельзя`,
  negated: `not, no, never, nobody, nothing, without, cannot, \\p{L}+n['’]t, не, нет, нельзя, никто, никогда, без`,
  /** A state that is bound to end. */
  passing: `(?:is|are) (?:down|off|out|red), broken, breaks, blocked, flaky, fail(?:s|ing), crash(?:es)?, chokes, hangs?, times? out, leaks?, paused, parked, disabled, pinned, stay, until, for now,
    for the moment, currently, still, yet, waiting, pending, ongoing, in progress, open, draft, beta, behind, freeze, plan(?:s|ned|ning)?, roadmap, going to, will, agreed, decided, think, suspect, assume, probably,
    unknown, investigating, workaround, expires, this week, (?:i['’]m|we['’]re|is|are) \\p{L}+ing, лежит, слома~, пада[ею]т, заблокир~, останов~, отлож~, пока, жд[её]м, в работе, план~, запланир~, буд[еу]т, решили,
    договорились, думаем, скорее всего, истека~, разбира~`,
  /** A limit or a chore, which people work to get rid of. */
  limited: `only, manually, can['’]t, cannot, (?:has|have) to, needs?, because, so, только, нужен, нужно, приходится, потому что`,
  /** Where one lives, works or what one uses, and the verbs by which each of these changes. */
  home: `lives? in, based in, живу, жив[её][тм]`,
  moved: `moved to, relocated to, переехал[аи]? в, перебрал~ в`,
  job: `works? (?:at|for), работа(?:ю|ет) в`,
  hired: `joined, new job, hired, started at, устроил~, вышл?[ае]л? на работу`,
  tool: `uses?, using, использу~`,
  adopted: `(?:switched|moved|migrated) to, переш[её]?л[аи]? на`,
  /** Such facts pile up: liking one thing does not end the liking of another. */
  piling: `likes?, loves?, enjoys?, allergic, owns an?, ha(?:ve|s) an?, plays?, speaks?, knows?, supports?, works with, includes?, depends on, avoid, dislikes?, wants? to, good at, been to, любл?[юи]т?, нрав~, есть, зна[ею]т?, поддержива~`,
};

export type Sign = keyof typeof WORDS;
export const SIGNS = Object.keys(WORDS) as Sign[];
/** Those that tell of a change. */
export const CHANGES: readonly Sign[] = ["ended", "switched", "adjusted", "resolved", "since"];

const patterns = new Map<Sign, RegExp>();

export function patternOf(sign: Sign): RegExp {
  const pattern = patterns.get(sign) ?? new RegExp(wholeWords(WORDS[sign]), "giu");
  patterns.set(sign, pattern);
  return pattern;
}

/** In talk: words that lay something down. */
export const INSTRUCTING =
  wholeWords(`always, never, should, must, (?:want|like|need) you to, i want, i['’]d like, please, make sure, ensure, remember to,
  let['’]s, (?:we|i)(?:['’]ll| will), from now on, going forward, moving forward, всегда, никогда, давай(?:те)?, пусть, должн~, должен, нужно, надо, будем, впредь, отныне`);
/** In talk, where a bare "now" or "new" is everywhere: words that take something back. */
export const AMENDING =
  wholeWords(`instead, rather than, no longer, any ?more, after all, change of plans?, scratch that, changed (?:my|our) minds?, on second thoughts?,
  out of date, outdated, from now on, going forward, (?:is|are|it['’]s|they['’]re|uses?|runs?|lives?|goes|go) (?:\\S+ ){0,4}now, now (?:uses?|runs?|lives?|goes|is|are),
  (?:we|i|they)(?:['’]ve| have|['’]re| are)? (?:just )?(?:moved|switched|switching|migrated|dropped|dropping|replaced|decided|going with|stopped|renamed|raised|lowered|upgraded),
  (?:has|have|was|were|been) (?:moved|replaced|renamed|changed|dropped), took over,
  вместо, больше не, теперь, передумал~, решили, перешли, переехал~, перенесли, отказал~, устарел~`);
