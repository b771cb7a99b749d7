/** Clients wrap what nobody said in tags. These read them in linear time. */
import type { Span } from "../scrub/spans.ts";
import { replaceSpans } from "../scrub/spans.ts";

/**
 * A text without the blocks of some tags, given as a pattern for their names. A closing tag ends the nearest block of
 * its name. A tag with no partner was typed, and stays.
 */
export function withoutBlocks(names: string, text: string): string {
  const opened = new Map<string, number>();
  const blocks: Span[] = [];
  for (const { 0: tag, 1: opens, 2: closes, index } of text.matchAll(
    new RegExp(`(?<!\`)<(${names})>|</(${names})>`, "g"),
  )) {
    if (opens) opened.set(opens, index);
    const start = opened.get(closes);
    if (start !== undefined) blocks.push({ start, end: index + tag.length });
    opened.delete(closes);
  }
  return replaceSpans(text, blocks, () => "");
}

/** What stands between the first opening tag and the last closing one. A pattern for this takes quadratic time. */
export function contentOf(tag: string, text: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = text.lastIndexOf(`</${tag}>`);
  return start < 0 || end < start ? undefined : text.slice(start + tag.length + 2, end);
}
