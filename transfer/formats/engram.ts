import { type Entry, type Format, fromJson, hasJson, paragraphs, stableUid, textOf } from "../format.ts";
import type { Fields, JsonItem } from "../input/json-items.ts";

function rawRecordOf(value: Fields, list: string | undefined): Fields | undefined {
  const { id, project, session_id: thread, created_at, updated_at } = value;
  const uid = stableUid("engram", list ?? "observations", id ?? value.content, thread, created_at);
  if (list === "prompts")
    return { uid, kind: "episode", speaker: "user", content: value.content, project, thread, created_at };
  if (list === "sessions") {
    if (!textOf(value.summary)) return undefined;
    const ended = value.ended_at ?? value.started_at;
    return { uid, kind: "recap", content: value.summary, project, thread: id, created_at: ended };
  }
  return {
    uid,
    kind: value.type === "session_summary" ? "recap" : "note",
    content: paragraphs(value.title, value.content),
    project: value.scope === "personal" || value.scope === "global" ? undefined : project,
    created_at,
    updated_at,
  };
}

function convert(value: Fields, { line, list }: JsonItem): Entry[] {
  if (value.deleted_at) return [{ line, skipped: true }];
  const raw = rawRecordOf(value, list);
  return raw ? [{ line, raw }] : [];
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
  read: (input) => fromJson(input, convert),
};
