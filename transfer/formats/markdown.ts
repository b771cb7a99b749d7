import { basename } from "node:path";
import { LIMITS } from "../../core/limits.ts";
import { CATEGORIES } from "../../core/memory.ts";
import { type Entry, type Format, type Input, paragraphs, stableUid, textOf } from "../format.ts";
import { type MarkdownParts, splitFrontMatter } from "../input/front-matter.ts";
import { type Fields, fieldsOf } from "../input/json-items.ts";
import { blocksOf, headed, markdownLines } from "../input/markdown-blocks.ts";
import { TOO_LONG } from "../limits.ts";

const EXTENSION = /\.(?:md|markdown|mdx|mdc)$/i;
const WIKI_LINK = /(?<!!)\[\[([^[\]|#\n]{1,300})[^[\]\n]{0,300}\]\]/g;
/** basic-memory's `- [category] text`. Not a checkbox, a Markdown link or a wiki link. */
const FACT = /^\s*[-*+][ \t]+\[([^[\]()]{2,60})\][ \t]+(\S.*)$/;
const TAGGED = /^\s*[-*+][ \t]+(?!\[.\])()(.*\s#[^\s#].*)$/;
/** A line of an auto-memory index, which only points to another file. */
const INDEX_LINE = /^\[[^\]]*\]\([^)]*\.md\)/;

/** The types of skillmem and of Claude Code's auto-memory that say more than "note". */
const TYPES = new Map<unknown, Fields>([
  ["feedback", { kind: "rule" }],
  ["session", { kind: "recap" }],
  ["skill", { category: "strategy" }],
]);

function linksIn(text: string): string[] {
  return [...text.matchAll(WIKI_LINK)].map(([, target = ""]) => target);
}

/** A template's "{{date}}" is no reason to lose the note. */
function mayBeDate(value: unknown): boolean {
  return typeof value === "number" || /\d\d/.test(textOf(value) ?? "");
}

/** What the front matter, or else the file, says about every memory in a note. */
function commonFields(fields: Fields, modified: number | undefined): Fields {
  const created = fields.created_at ?? fields.created ?? fields.date;
  const updated = fields.updated_at ?? fields.modified ?? fields.updated;
  return {
    ...TYPES.get(fieldsOf(fields.metadata).type ?? fields.type),
    project: textOf(fields.project)?.replace(/^\[\[|\]\]$/g, ""),
    importance: typeof fields.importance === "number" && fields.importance <= 1 ? fields.importance : undefined,
    pinned: fields.pinned === true || undefined,
    recall_count: fields.access_count,
    created_at: [created, updated, modified].find(mayBeDate),
    updated_at: [updated, modified].find(mayBeDate),
  };
}

/** Text in pieces that fit a memory, cut between lines where it can be. */
function fitted(text: string): string[] {
  if (Buffer.byteLength(text) <= LIMITS.contentBytes) return [text];
  const middle = text.length >> 1;
  const cut = ["\n\n", "\n", " "].map((gap) => text.lastIndexOf(gap, middle)).find((at) => at > middle / 2) ?? middle;
  return [...fitted(text.slice(0, cut)), ...fitted(text.slice(cut))];
}

function* noteEntries(input: Input, { fields, body, bodyLine }: MarkdownParts): Generator<Entry> {
  const path = input.name.replace(EXTENSION, "");
  const stem = input.place ? basename(path) : undefined;
  const heading = /^\s*#[ \t]+(.*)/.exec(body)?.[1];
  const title = textOf(fields.title) ?? textOf(heading) ?? (fields.description ? undefined : stem);
  const identity = input.place ?? body;
  const common = commonFields(fields, input.modified);
  const aliases = [fields.aliases].flat();
  const names = [path, stem, fields.permalink, fields.name, title, ...aliases].flatMap((name) => textOf(name) ?? []);

  const prose: string[] = [];
  const facts: Entry[] = [];
  const anchor = stableUid("markdown", identity);
  for (const { line, text, code } of markdownLines(body, bodyLine)) {
    // Only basic-memory, which gives every note a permalink, means a bullet with a tag as a fact.
    const [, category, fact] = (!code && (FACT.exec(text) ?? (fields.permalink ? TAGGED.exec(text) : null))) || [];
    if (fact === undefined) {
      prose.push(text);
      continue;
    }
    const content = `${[title, category && `(${category})`].filter(Boolean).join(" ")}: ${fact}`.replace(/^: /, "");
    const known = CATEGORIES.find((name) => name === category?.toLowerCase());
    const raw = { ...common, uid: stableUid(anchor, fact), content, category: known ?? common.category };
    facts.push({ line, raw, linksTo: [anchor, ...linksIn(fact)] });
  }

  const rest = prose.join("\n").trim();
  const description = textOf(fields.description);
  const [first, ...others] = facts;
  if (!description && blocksOf(rest, 1).length === 0) {
    // With nothing but facts, the first stands for the note.
    if (first) yield* [{ ...first, names: [anchor, ...names] }, ...others];
    return;
  }
  const lead = [title, description].filter((part) => part && !rest.slice(0, part.length + 200).includes(part));
  for (const [index, content] of fitted(paragraphs(...lead, rest)).entries()) {
    const raw = { ...common, uid: index === 0 ? anchor : stableUid(anchor, index), content };
    yield { line: bodyLine, raw, names: [anchor, ...names], linksTo: [anchor, ...linksIn(content)] };
  }
  yield* facts;
}

/**
 * Notes: any Markdown, an Obsidian vault, basic-memory, skillmem's export. A note is one memory, known by its place,
 * so that importing it after an edit updates it. A file that is only a list is a list of memories.
 */
export const markdown: Format = {
  name: "markdown",
  personal: true,
  recognises: ({ name, start }): boolean =>
    start !== "" && (EXTENSION.test(name) || (!/\.\w+$/.test(name) && /^(?:---\n\w+:|#{1,2} )/.test(start))),
  async *read(input: Input): AsyncGenerator<Entry> {
    const text = await input.text();
    if (text === null) return yield { line: 1, error: TOO_LONG };
    const parts = splitFrontMatter(text);
    const isIndex = basename(input.name) === "MEMORY.md";
    const blocks = isIndex || (input.alone && parts.bodyLine === 1) ? blocksOf(parts.body, parts.bodyLine) : [];
    const isList = blocks.length > 1 && blocks.every(({ isItem, text }) => isItem && !text.startsWith("["));
    if (!isIndex && !isList) return yield* noteEntries(input, parts);
    for (const block of blocks) {
      if (!INDEX_LINE.test(block.text)) yield { line: block.line, raw: { content: headed(block) } };
    }
  },
};
