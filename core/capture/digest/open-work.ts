/** What a message says is still to do, in its own words. */
import { cutTo, proseOf, sentencesIn } from "./quote.ts";

const ITEM_LENGTH = 160;

const OPEN_HEADING =
  /^\W*(?:(?:optional |suggested )?next(?: steps?| up)?|pending(?: \w+)?|remaining(?: \w+)?|(?:still |left )?to[ -]?dos?|still (?:open|needed|missing)|open (?:items|questions|tasks|issues)|follow[- ]?ups?|what['’]s (?:left|next)|not (?:yet )?done|outstanding(?: \w+)?|осталось|что осталось|дальше|следующие шаги)\W*(?::\s*(.*))?$/iu;
const OPEN_SENTENCE =
  /\b(?:still (?:needs?|has to|have to|to do|to be|open|missing|pending|fail(?:s|ing)|broken|left)|(?:not|n['’]t) (?:\w+ ){0,4}yet|not yet|(?:remains?|left) to (?:be|do)|what(?:['’]s| is)? (?:left|remains)|next (?:step|session|time)|tomorrow|todo:)|осталось|ещё (?:нужно|надо|не)|пока не|завтра/iu;
const NOTHING = /^\W*(?:none|nothing|no (?:\w+ ){0,2}(?:tasks?|steps?|work)|n\/a|all (?:\w+ ){0,4}(?:complete|done))/i;
const DONE = /^(?:\[x\]|✅|✓|~~)/i;

/** The items under a heading such as "Next steps" or "Pending tasks", and unchecked boxes anywhere. */
export function listedAsOpen(text: string): string[] {
  const items: string[] = [];
  let isOpen = false;
  for (const { text: line, sort } of proseOf(text)) {
    const heading = OPEN_HEADING.exec(line);
    if (heading || sort === "heading") isOpen = heading !== null;
    const item = heading
      ? heading[1]
      : line.startsWith("[ ] ")
        ? line.slice(4)
        : isOpen && sort !== "heading"
          ? line
          : undefined;
    if (item && !NOTHING.test(item) && !DONE.test(item)) items.push(cutTo(item, ITEM_LENGTH));
    // A paragraph ends the list, or is all of it.
    if (sort === "plain" && item) isOpen = false;
  }
  return items;
}

export function saidToBeOpen(text: string): string[] {
  const listed = listedAsOpen(text);
  if (listed.length > 0) return listed;
  return sentencesIn(text)
    .filter((sentence) => OPEN_SENTENCE.test(sentence))
    .map((sentence) => cutTo(sentence, ITEM_LENGTH));
}
