import { stableUid } from "../../core/hashes.ts";
import { parseTime } from "../../core/iso-time.ts";
import {
  type Entry,
  type Format,
  fromJson,
  hasJson,
  type Input,
  leftOut,
  lineIn,
  paragraphs,
  textOf,
} from "../format.ts";
import { type Fields, fieldsOf } from "../input/fields.ts";
import type { JsonItem } from "../input/json-items.ts";

/** The verdicts that say that two observations belong together. */
const RELATED = new Set<unknown>(["related", "compatible", "scoped", "conflicts_with"]);

interface Relations {
  /** For an observation that was replaced, its successor and when that was decided. */
  readonly replaced: Map<string, { by: string; at: unknown }>;
  readonly related: Map<string, string[]>;
  /** The lines of those with an end that was deleted, or that the export lacks. */
  readonly dangling: number[];
}

/** What a relation calls an observation. */
function nameOf(id: unknown): string {
  return `engram ${JSON.stringify(id)}`;
}

function stands({ judgment_status, superseded_at }: Fields): boolean {
  return (judgment_status ?? "judged") === "judged" && !superseded_at;
}

/** Relations follow the observations that they are about, so they are read first. */
async function relationsIn(input: Input): Promise<Relations> {
  const present = new Set<string>();
  const rows: JsonItem[] = [];
  for await (const event of input.json()) {
    if (!("value" in event)) continue;
    const { sync_id, id, deleted_at } = fieldsOf(event.value);
    if (event.list === "relations") rows.push(event);
    else if (event.list === "observations" && !deleted_at) present.add(nameOf(sync_id ?? id));
  }
  const { replaced, related, dangling }: Relations = { replaced: new Map(), related: new Map(), dangling: [] };
  for (const { line, value } of rows) {
    const row = fieldsOf(value);
    const [source, target] = [nameOf(row.source_id), nameOf(row.target_id)];
    if (!present.has(source) || !present.has(target)) dangling.push(line);
    else if (!stands(row) || source === target) continue;
    else if (RELATED.has(row.relation)) related.set(source, [...(related.get(source) ?? []), target]);
    else if (row.relation === "supersedes") {
      // Of two that replace each other, the later verdict holds, so that one of them stays current.
      if (replaced.get(source)?.by === target) replaced.delete(source);
      replaced.set(target, { by: source, at: row.updated_at ?? row.created_at });
    }
  }
  return { replaced, related, dangling };
}

function later(a: unknown, b: unknown): unknown {
  return parseTime(textOf(b) ?? "") > parseTime(textOf(a) ?? "") ? b : (a ?? b);
}

function convert(value: Fields, { line, list }: JsonItem, relations: Relations): Entry[] {
  if (list === "relations") return [];
  if (value.deleted_at) return [{ line, skipped: true }];
  const { id, project, session_id: thread, created_at } = value;
  const uid = stableUid("engram", list ?? "observations", id ?? value.content, thread, created_at);
  if (list === "prompts") {
    return [
      { line, raw: { uid, kind: "episode", speaker: "user", content: value.content, project, thread, created_at } },
    ];
  }
  if (list === "sessions") {
    const ended = value.ended_at ?? value.started_at;
    const raw = { uid, kind: "recap", content: value.summary, project, thread: id, created_at: ended };
    return textOf(value.summary) ? [{ line, raw }] : [];
  }
  const name = nameOf(value.sync_id ?? id);
  const replaced = relations.replaced.get(name);
  const updated_at = later(value.updated_at, replaced?.at);
  const raw = {
    uid,
    kind: value.type === "session_summary" ? "recap" : "note",
    content: paragraphs(value.title, value.content),
    project: value.scope === "personal" || value.scope === "global" ? undefined : project,
    pinned: value.pinned === true || undefined,
    created_at,
    updated_at,
    ...(replaced && { state: "superseded", valid_to: updated_at }),
  };
  return [{ line, raw, names: [name], linksTo: relations.related.get(name), replacedBy: replaced?.by }];
}

export const engram: Format = {
  name: "engram",
  recognises: (sample) =>
    hasJson(
      sample,
      (value, wrapper) =>
        ("exported_at" in wrapper && ("sessions" in wrapper || "observations" in wrapper)) ||
        ("session_id" in value && "revision_count" in value),
    ),
  async *read(input: Input): AsyncGenerator<Entry> {
    const relations = await relationsIn(input);
    yield* fromJson(input, (value, item) => convert(value, item, relations));
    for (const line of relations.dangling)
      yield leftOut("relations to an observation that is gone", lineIn(input, line));
  },
};
