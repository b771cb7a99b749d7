import type { Category } from "../model/memory.ts";
import { wholeWords } from "./whole-words.ts";

/** A note shows what it is at its start. */
const READ_LENGTH = 500;

const HEDGE =
  wholeWords(`probably, maybe, perhaps, presumably, possibly, apparently, likely, might, may be (?:caused|because|due|related|the|an?), seems?, appears? to,
  looks like, i think, i guess, i believe, suspect, assum~, hypothesis, not sure, unverified, unconfirmed, afaik, iirc,
  наверное?, возможно, вероятно, кажется, похоже, видимо, скорее всего, (?<!не )может быть, предпол~, думаю, вроде, не уверен~, гипотеза`);

const REMEDY =
  wholeWords(`fixed by, solved by, resolved by, the fix, to fix, to avoid, workaround, solution, the trick, best way,
  best practice, works best, worked well, what worked, make sure, remember to, rule of thumb, lesson,
  помога[ею]т, (?<!не )помогл[оаи], решается, решение, лечится, чтобы, лучше, следует, нужно, надо`);

const COMMAND =
  wholeWords(`always, never, do not, don['’]t, prefer, avoid, use, run, check, keep, clear, restart, try, add, set, pass,
  call, write, put, pin, retry, ask, rotate, squash, rebase, delete, remove, disable, enable, wait,
  всегда, никогда, \\p{L}{2,}(?:ай|яй|уй)(?:те)?, (?:не )?(?!память|печать)\\p{L}{3,}(?:ать|ять|ить)`);

const MISHAP =
  wholeWords(`failed, fails, failing, crash(?:ed|es|ing), broke, broken, breaks, timed out, times out, hangs, hung,
  (?:did|does|do)(?: not|n['’]t) (?:work|help), outage, regression, segfault~, deadlock~, oom, out of memory, flaky, threw,
  went down, rolled back, reverted, (?:got|gave|hit|returned|caused) (?:an? )?(?:\\S+ )?(?:error|exception),
  упал~, пада[ею]т, сломал~, лома[ею]т~, не (?:с?работа|помог|удал|получил)~, сбой, с ошибкой,  завис(?:ает|ла?)?, провал~, откатил~`);

/** In order: a guess about a failure is a guess, and a failure with its remedy is a strategy. */
const CUES: readonly (readonly [Category, RegExp])[] = [
  ["assumption", new RegExp(HEDGE, "iu")],
  ["strategy", new RegExp(`${REMEDY}|(?:^|[.;:,—] )${COMMAND}(?!(?: \\w+)? (?:is|are|was|failed)\\b)`, "iu")],
  ["failure", new RegExp(MISHAP, "iu")],
];

/** The category that an English or Russian text's wording suggests; `fact` when nothing does. */
export function guessCategory(text: string): Category {
  const opening = text.slice(0, READ_LENGTH).trim();
  return CUES.find(([, cue]) => cue.test(opening))?.[0] ?? "fact";
}
