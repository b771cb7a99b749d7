import { LIMITS } from "../../core/limits.ts";
import {
  type Entry,
  type Format,
  fromJson,
  hasJson,
  type Input,
  listOf,
  paragraphs,
  stableUid,
  textOf,
} from "../format.ts";
import type { Fields, JsonItem } from "../input/json-items.ts";

const SUMMARY_PARTS = {
  request: "Request",
  investigated: "Investigated",
  learned: "Learned",
  completed: "Completed",
  next_steps: "Next steps",
  notes: "Notes",
};

function observationText({ title, subtitle, narrative, text, facts }: Fields): string {
  const bullets = listOf(facts).flatMap((fact) => (textOf(fact) ? `- ${fact}` : []));
  return paragraphs(title, subtitle, narrative, text === narrative ? undefined : text, bullets.join("\n"));
}

function summaryText(summary: Fields): string {
  const parts = Object.entries(SUMMARY_PARTS).filter(([key]) => textOf(summary[key]));
  return paragraphs(...parts.map(([key, title]) => `${title}: ${summary[key]}`));
}

function read(input: Input): AsyncIterable<Entry> {
  /** A prompt names only its session, and the sessions come first. */
  const projects = new Map<unknown, unknown>();
  return fromJson(input, (value: Fields, { line, list, wrapper }: JsonItem): Entry[] => {
    const session = value.content_session_id ?? value.claude_session_id;
    if (list === "sessions") {
      projects.set(session, value.project);
      return [];
    }
    const created_at = value.created_at_epoch ?? value.created_at;
    const common = {
      uid: stableUid("claude-mem", list, value.id ?? value, created_at),
      project: value.project ?? projects.get(session) ?? wrapper.project,
      context_paths: listOf(value.files_modified ?? value.files_edited).slice(0, LIMITS.paths),
      created_at,
    };
    if (list === "summaries") return [{ line, draft: { ...common, kind: "recap", content: summaryText(value) } }];
    if (list !== "prompts") return [{ line, draft: { ...common, content: observationText(value) } }];
    return [
      { line, draft: { ...common, kind: "episode", speaker: "user", thread: session, content: value.prompt_text } },
    ];
  });
}

export const claudeMem: Format = {
  name: "claude-mem",
  recognises: (sample) =>
    hasJson(
      sample,
      (value, wrapper) =>
        "exportedAtEpoch" in wrapper || "totalObservations" in wrapper || ("narrative" in value && "facts" in value),
    ),
  read,
};
