import type { Block } from "./blocks.ts";
import type { Random } from "./random.ts";

/** Named lists of alternatives. An alternative may name other lists in braces. */
export type Lists = Readonly<Record<string, readonly string[]>>;

/** Each line adds its alternatives, split by " | ", to the list that its tag names. */
export function listsOf(...blocks: Block[]): Lists {
  const lists: Record<string, string[]> = {};
  for (const [tag, text] of blocks.flat()) lists[tag] = [...(lists[tag] ?? []), ...text.split(" | ")];
  return lists;
}

/** Replaces `{name}` by a draw from that list, and `{3-9}` by a number. A text never draws one alternative twice. */
export function fill(template: string, lists: Lists, random: Random, drawn = new Set<string>()): string {
  return template.replace(/\{(?:(\d+)-(\d+)|([a-z-]+))\}/g, (_, least: string, most: string, name?: string) => {
    if (!name) return String(random.between(Number(least), Number(most)));
    const all = lists[name];
    if (!all) throw new Error(`Cannot fill "${template}": there is no list "${name}". Add it to the data file.`);
    const fresh = all.filter((alternative) => !drawn.has(alternative));
    const choice = random.pick(fresh.length > 0 ? fresh : all);
    drawn.add(choice);
    return fill(choice, lists, random, drawn);
  });
}

/** Calls `make` until it has given `count` different texts. */
export function distinct(count: number, make: () => string): string[] {
  const texts = new Set<string>();
  for (let tries = 0; texts.size < count; tries++) {
    if (tries > count * 50) throw new Error(`Cannot make ${count} texts: the templates repeat. Add alternatives.`);
    texts.add(make());
  }
  return [...texts];
}
