import { isoTime, isoTimeOrNull } from "../dates.ts";
import { strengthAt } from "../forgetting/strength.ts";
import { FIELDS, type FieldName, type FieldsLike, fieldsWhere, type Memory, type Revision } from "./memory.ts";

/** Some of a memory's fields as JSON has them: times are ISO 8601. */
export type InJson<Names extends FieldName> = {
  [Name in Names]: Name extends FieldsLike<{ type: "time" }> ? string | Extract<Memory[Name], null> : Memory[Name];
};

/** A memory as programs receive it. */
export interface MemoryView extends InJson<Exclude<FieldName, FieldsLike<{ reach: "internal" }>>> {
  strength: number;
  /** With `outdated_by`: when that update was said. */
  outdated_since?: string;
}

export interface RevisionView {
  content: string;
  written_at: string;
  replaced_at: string;
}

const SHOWN = fieldsWhere(({ reach }) => reach !== "internal");

export function rounded(value: number): number {
  return Math.round(value * 10_000) / 10_000;
}

/** The fields come in the order given, so that equal memories are equal lines. */
export function inJson<Names extends FieldName>(memory: Memory, names: readonly Names[]): InJson<Names> {
  const json: Record<string, unknown> = {};
  for (const name of names) {
    json[name] = FIELDS[name].type === "time" ? isoTimeOrNull(memory[name] as number | null) : memory[name];
  }
  return json as InJson<Names>;
}

export function viewOf(memory: Memory, now: number): MemoryView {
  return { ...inJson(memory, SHOWN), strength: rounded(strengthAt(memory, now)) };
}

export function viewOfRevision({ content, written_at, replaced_at }: Revision): RevisionView {
  return { content, written_at: isoTime(written_at), replaced_at: isoTime(replaced_at) };
}
