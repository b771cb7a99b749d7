import { paragraphs, textOf } from "./format.ts";
import type { Fields } from "./input/fields.ts";

/** What people call each field besides its own name, the likelier first. */
const OTHER_NAMES: Record<string, string> = {
  content: "text memory memories note notes body message fact observation description текст содержание заметка",
  title: "subject заголовок",
  importance: "важность",
  category: "категория",
  project: "проект",
  created_at: "created createdtime createdon date datetime timestamp at дата создано",
  updated_at: "updated modified modifiedat lastmodified",
  last_accessed_at: "lastaccessed",
  context_paths: "paths",
  thread: "threadid conversation conversationid session sessionid",
  speaker: "author role sender автор",
  pinned: "pin",
  recall_count: "recalls",
};

const OWN_NAMES = [
  ...["id", "uid", "ref", "kind", "state", "owner", "user_id", "agent_id", "visibility", "origin", "approved"],
  ...["valid_to", "history", "vectors", "linked"],
];

function folded(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

const MEANINGS = new Map<string, { field: string; rank: number }>(
  [...OWN_NAMES, ...Object.keys(OTHER_NAMES)].flatMap((field) =>
    [folded(field), field, ...(OTHER_NAMES[field]?.split(" ") ?? [])].map((name, rank) => [name, { field, rank }]),
  ),
);

/** For each column or key, the field that it holds, whatever its case and spacing. Of two for one field, one wins. */
export function fieldsNamed(names: readonly string[]): (string | undefined)[] {
  const meanings = names.map((name) => MEANINGS.get(name) ?? MEANINGS.get(folded(name)));
  const best = new Map<string, number>();
  for (const [index, meaning] of meanings.entries()) {
    if (!meaning) continue;
    const rival = meanings[best.get(meaning.field) ?? -1];
    if (!rival || meaning.rank < rival.rank) best.set(meaning.field, index);
  }
  return meanings.map((meaning, index) => (meaning && best.get(meaning.field) === index ? meaning.field : undefined));
}

/** A whole number, which may be spelt as text. Other ids are no identity: every table has a row "1". */
export function idOf(id: unknown): number | undefined {
  return typeof id !== "object" && /^\d{1,9}$/.test(String(id).trim()) ? Number(id) : undefined;
}

/** The raw record for a row or object that a person wrote, given the field that each of its values holds. */
export function rawRecordOf(fields: readonly (string | undefined)[], values: readonly unknown[]): Fields {
  const raw: Record<string, unknown> = {};
  for (const [index, field] of fields.entries()) if (field) raw[field] = values[index];
  const { title, content, id } = raw;
  if (textOf(title) && typeof content !== "object") raw.content = paragraphs(title, String(content ?? ""));
  raw.title = undefined;
  // An "Owner" column of somebody's own table is no reason to file a row under another user.
  if (!raw.uid) raw.owner = undefined;
  raw.id = idOf(id);
  return raw;
}
