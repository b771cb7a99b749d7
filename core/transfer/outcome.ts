import type { Memory, Part } from "../model/memory.ts";

export interface ImportOptions {
  /** The records are the person's own: they may approve, purge, bring keys, and change approved rules and projects. */
  trust: boolean;
  dry_run: boolean;
  /** Texts that bring no vectors are stored without, and embedded later. */
  background?: boolean;
  /** We wrote the records and nothing has touched them since, so their texts are not scrubbed again. */
  verbatim?: boolean;
}

/** Something that an import changes, besides adding memories. */
export interface Change {
  action: "update" | "purge" | "project" | "key" | "member";
  /** The memory, if it is about one. */
  id?: number;
  /** For an update: the parts that change. */
  parts?: Part[];
  /** The start of the memory's text, or what happens. */
  what: string;
  /** It needs trust, so it was not done. */
  withheld?: true;
}

/** What became of a batch of records. The numbers count memories. */
export interface Imported {
  imported: number;
  updated: number;
  skipped: number;
  changes: Change[];
  errors: { index: number; message: string }[];
}

const PREVIEW_LENGTH = 80;

export function changeTo(memory: Memory, change: Omit<Change, "id" | "what" | "withheld">, allowed = true): Change {
  const { id, content } = memory;
  const what = content.length > PREVIEW_LENGTH ? `${content.slice(0, PREVIEW_LENGTH).toWellFormed()}…` : content;
  return { ...change, id, what, ...(!allowed && { withheld: true }) };
}
