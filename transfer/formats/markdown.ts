import { basename } from "node:path";
import { sha256, stableUid } from "../../core/hashes.ts";
import { LIMITS } from "../../core/model/limits.ts";
import { CATEGORIES } from "../../core/model/memory.ts";
import { type Entry, type Format, type Input, leftOut, paragraphs, type RawEntry, textOf } from "../format.ts";
import type { Fields } from "../input/fields.ts";
import { splitFrontMatter } from "../input/front-matter.ts";
import { headed, joinHeadings, type Outline, outlineOf } from "../input/markdown-blocks.ts";
import { bareHeadingNotices, fromMarkdown, type MarkdownDocument } from "../markdown-document.ts";
import { type Fact, takeFacts } from "../note-facts.ts";
import { commonFields, otherFields, successorIn } from "../note-fields.ts";
import { scopeOf } from "../scope.ts";

const EXTENSION = /\.(?:md|markdown|mdx|mdc)$/i;
const WIKI_LINK = /(?<!!)\[\[([^[\]|#\n]{1,300})[^[\]\n]{0,300}\]\]/g;
/** A line of an auto-memory index, which only points to another file. */
const INDEX_LINE = /^\[[^\]]*\]\([^)]*\.md\)/;
const STARTS_WITH_ITEM = /^\n* ?(?:[-*+]|\d{1,9}[.)])[ \t]/;
/** A heading, a rule, a line of spaces or a comment. */
const NO_TEXT = /^#{1,6}[ \t].*|^[ \t*_=-]+$|^<!--(?:(?!<!--)[\s\S])*?-->/gm;

function withoutHeadings(text: string): string {
  return text.replace(NO_TEXT, "");
}

function linksIn(text: string): string[] {
  return [...text.matchAll(WIKI_LINK)].map(([, target = ""]) => target);
}

/** Text in pieces that fit a memory, cut between lines where it can be. */
function fitted(text: string): string[] {
  if (Buffer.byteLength(text) <= LIMITS.contentBytes) return [text];
  const middle = text.length >> 1;
  const cut = ["\n\n", "\n", " "].map((gap) => text.lastIndexOf(gap, middle)).find((at) => at > middle / 2) ?? middle;
  return [...fitted(text.slice(0, cut)), ...fitted(text.slice(cut))];
}

/** "Coffee (method): Pour slowly", linked to its note. */
function factEntry(fact: Fact, title: string | undefined, anchor: string, common: Fields): RawEntry {
  const subject = [joinHeadings([title ?? [], fact.context].flat()), fact.category && `(${fact.category})`];
  const content = `${subject.filter(Boolean).join(" ")}: ${fact.text}`.replace(/^: /, "");
  const category = CATEGORIES.find((name) => name === fact.category.toLowerCase()) ?? common.category;
  const raw = { ...common, uid: stableUid(anchor, fact.identity), fingerprint: sha256(fact.text), content, category };
  return { line: fact.line, raw, linksTo: [anchor, ...linksIn(fact.text)] };
}

async function* noteEntries(input: Input, document: MarkdownDocument, scope: Fields): AsyncGenerator<Entry> {
  const { fields, body, bodyLine, original } = document;
  const path = input.name.replace(EXTENSION, "");
  const stem = input.place ? basename(path) : undefined;
  const heading = /^\s*#[ \t]+(.*)/.exec(body)?.[1];
  const title = textOf(fields.title) ?? textOf(heading) ?? (fields.description ? undefined : stem);
  const anchor = stableUid("markdown", input.place ?? splitFrontMatter(original).body);
  const known = [anchor, path, stem, fields.permalink, fields.name, title, fields.aliases];
  const names = known.flat().flatMap((name) => textOf(name) ?? []);

  const { facts, rest } = await takeFacts(document);
  const description = textOf(fields.description);
  const hasProse = withoutHeadings(rest).trim() !== "";
  const other = otherFields(document, hasProse || facts.length > 0);
  for (const name of other.unused) yield leftOut("these fields", name);

  const own = commonFields(fields, input.modified);
  const replacedBy = successorIn(paragraphs(other.text, rest));
  const state = replacedBy === undefined ? {} : { state: "superseded", valid_to: own.updated_at ?? own.created_at };
  const common = { ...own, ...scope, project: own.project ?? scope.project, ...state };
  const [first, ...others] = facts.map((fact) => factEntry(fact, title, anchor, common));
  if (!hasProse && !description && !other.text) {
    // With nothing but facts, the first stands for the note.
    if (first) return yield* [{ ...first, names }, ...others];
    if (!textOf(fields.title) && !/^#+[ \t]+\S/m.test(rest)) return yield leftOut("notes with no text", input.name);
  }
  const lead = [title, description].filter((part) => part && !rest.slice(0, part.length + 200).includes(part));
  for (const [index, content] of fitted(paragraphs(...lead, other.text, rest)).entries()) {
    // The file's name may be in the text, but it is no part of what the note says.
    const fingerprint = sha256(index === 0 ? content.replace(`${stem}\n\n`, "") : content);
    const raw = { ...common, uid: index === 0 ? anchor : stableUid(anchor, index), fingerprint, content };
    yield { line: bodyLine, raw, names, linksTo: [anchor, ...linksIn(content)], replacedBy };
  }
  if (first) yield* [first, ...others];
}

/** The outline of a file that is a list of memories: an auto-memory index, or a lone file with nothing but items. */
async function listIn(input: Input, { body, bodyLine }: MarkdownDocument): Promise<Outline | undefined> {
  if (basename(input.name) === "MEMORY.md") return outlineOf(body, bodyLine);
  if (!input.alone || bodyLine > 1 || !STARTS_WITH_ITEM.test(withoutHeadings(body))) return undefined;
  const outline = await outlineOf(body, bodyLine);
  const { blocks } = outline;
  return blocks.length > 1 && blocks.every(({ isItem, text }) => isItem && !text.startsWith("[")) ? outline : undefined;
}

async function* entriesOf(input: Input, document: MarkdownDocument): AsyncGenerator<Entry> {
  const { project, folder, entries } = scopeOf(input);
  const scope = { project, context_paths: folder ? [folder] : undefined };
  yield* entries;
  const list = await listIn(input, document);
  if (!list) return yield* noteEntries(input, document, scope);
  for (const { line, text, headings } of list.blocks) {
    if (INDEX_LINE.test(text)) yield leftOut("lines that only point to other notes", input.name);
    else yield { line, raw: { ...scope, content: headed(headings, text) } };
  }
  yield* bareHeadingNotices(input, document, list.bareHeadings);
}

/**
 * Notes: any Markdown, an Obsidian vault, a memory bank, basic-memory, skillmem's export. A note is one memory, known
 * by its place, so that importing it after an edit updates it. A file that is only a list is a list of memories.
 */
export const markdown: Format = {
  name: "markdown",
  personal: true,
  recognises: ({ name, start }): boolean =>
    start !== "" && (EXTENSION.test(name) || (!/\.\w+$/.test(name) && /^(?:---\n\w+:|#{1,2} )/.test(start))),
  read: (input) => fromMarkdown(input, (document) => entriesOf(input, document)),
};
