import { replaceSpans, type Span } from "./spans.ts";

const TAG = /<[ \t]{0,8}(\/?)[ \t]{0,8}(private)(\s[^<>]{0,200})?>/gi;
const ATTRIBUTES = /^(?:\s*$|\s+[\w-]+\s*=)/;
/** An element or an expression, as a JSX component holds. */
const MARKUP = /^\s*[<{]|<[A-Z][\w.]*[\s/>]/;

/**
 * Drops `<private>` blocks, however loosely the tag is typed. They may nest, and one that is never closed runs to the
 * end. `<Private>` may be a JSX component and `<private key>` a placeholder, so these count only when they are closed
 * around plain text. A tag in backticks is only being named.
 */
export function dropPrivateBlocks(text: string): string {
  const blocks: Span[] = [];
  const open: { start: number; content: number; sure: boolean }[] = [];
  for (const { 0: tag, 1: slash, 2: name, 3: attributes = "", index } of text.matchAll(TAG)) {
    const end = index + tag.length;
    if (attributes.endsWith("/") || (text[index - 1] === "`" && text[end] === "`")) continue;
    if (!slash) {
      open.push({ start: index, content: end, sure: name !== "Private" && ATTRIBUTES.test(attributes) });
      continue;
    }
    // `</private>` closes the `<private>` before it, even where that block mentions a `<Private>`.
    while (name !== "Private" && open.length > 1 && !open.at(-1)?.sure) open.pop();
    const block = open.pop();
    if (!block) continue;
    const opening = text.slice(block.content, Math.min(index, block.content + 200));
    if (block.sure || name !== "Private" || !MARKUP.test(opening)) blocks.push({ start: block.start, end });
  }
  const unclosed = open.find(({ sure }) => sure);
  if (unclosed) blocks.push({ start: unclosed.start, end: text.length });
  return replaceSpans(text, blocks, () => "");
}
