import { stableUid } from "../../core/hashes.ts";
import { LIMITS } from "../../core/model/limits.ts";
import { type Entry, type Format, fromJson, hasJson, type Input, listOf, paragraphs, textOf } from "../format.ts";
import { type Fields, fieldsOf } from "../input/fields.ts";
import type { JsonItem } from "../input/json-items.ts";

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

function sessionOf(value: Fields): unknown {
  return value.content_session_id ?? value.claude_session_id;
}

/** A prompt names only its session. */
async function projectsBySession(input: Input): Promise<Map<unknown, unknown>> {
  const projects = new Map<unknown, unknown>();
  for await (const event of input.json()) {
    if (!("value" in event) || event.list !== "sessions") continue;
    const session = fieldsOf(event.value);
    projects.set(sessionOf(session), session.project);
  }
  return projects;
}

async function* read(input: Input): AsyncGenerator<Entry> {
  const projects = await projectsBySession(input);
  yield* fromJson(input, (value: Fields, { line, list, wrapper }: JsonItem): Entry[] => {
    if (list === "sessions") return [];
    const session = sessionOf(value);
    const created_at = value.created_at_epoch ?? value.created_at;
    const common = {
      uid: stableUid("claude-mem", list, value.id ?? value, created_at),
      project: value.project ?? projects.get(session) ?? wrapper.project,
      context_paths: listOf(value.files_modified ?? value.files_edited).slice(0, LIMITS.paths),
      created_at,
    };
    if (list === "summaries") return [{ line, raw: { ...common, kind: "recap", content: summaryText(value) } }];
    if (list !== "prompts") return [{ line, raw: { ...common, content: observationText(value) } }];
    return [
      { line, raw: { ...common, kind: "episode", speaker: "user", thread: session, content: value.prompt_text } },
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
