/** What a note's front matter says. */
import { textOf } from "./format.ts";
import { type Fields, fieldsOf, holdsSomething } from "./input/fields.ts";
import type { MarkdownParts } from "./input/front-matter.ts";

/** The types of skillmem and of Claude Code's auto-memory that say more than "note". */
const TYPES = new Map<unknown, Fields>([
  ["feedback", { kind: "rule" }],
  ["session", { kind: "recap" }],
  ["skill", { category: "strategy" }],
]);

/** The fields that are read into something other than text, and those that only other products' bookkeeping needs. */
const READ = new Set([
  ...["title", "description", "name", "permalink", "aliases", "type", "metadata", "project", "importance", "pinned"],
  ...["created_at", "created", "date", "updated_at", "modified", "updated", "access_count", "cssclasses"],
  ...["exported_at", "strength", "confirmed_count", "failure_count", "last_accessed_at", "last_decayed_at"],
]);
const STATUS = /^(?:status|superseded[-_ ]?by)$/i;
/** A decision record's status, in the front matter or under its title. The group is what replaced it. */
const SUPERSEDED =
  /^(?:(?:[-*#]{1,6} )?\**status\b[*:\s"']{1,8}(?:super[sc]eded|replaced by)\b|superseded[-_ ]?by:(?=[ \t]*[^\s~]))(?:[ \t]+by\b)?(.*)/im;

/** A template's "{{date}}" is no reason to lose the note. */
function mayBeDate(value: unknown): boolean {
  return typeof value === "number" || /\d\d/.test(textOf(value) ?? "");
}

/** What the front matter, or else the file, says about every memory in a note. */
export function commonFields(fields: Fields, modified: number | undefined): Fields {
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

/**
 * The other fields that hold something. A note's status decides whether its text is true, so that is always kept, as
 * typed. The rest are kept when they are all that the note has, and otherwise `unused` names them.
 */
export function otherFields({ fields, typed }: MarkdownParts, hasProse: boolean): { text: string; unused: string[] } {
  const names = [...typed.keys()].filter((name) => !READ.has(name) && holdsSomething(fields[name]));
  const isKept = (name: string): boolean => !hasProse || STATUS.test(name);
  const text = names
    .filter(isKept)
    .map((name) => typed.get(name))
    .join("\n");
  return { text, unused: names.filter((name) => !isKept(name)) };
}

/** If a note's text begins by saying that it is superseded, the name of its successor, which may be empty. */
export function successorIn(text: string): string | undefined {
  return SUPERSEDED.exec(text.slice(0, 500))?.[1]
    .replace(/[*"'[\]]|\(.*/g, "")
    .trim();
}
