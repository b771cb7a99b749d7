import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { sha256 } from "../../core/hashes.ts";
import { LIMITS } from "../../core/model/limits.ts";
import type { MemoryRecord } from "../../core/model/records.ts";
import { splitFrontMatter } from "../../transfer/input/front-matter.ts";
import type { ChangedFile } from "../files.ts";

const INDEX_FILE = "MEMORY.md";
const INDEX_LINE = /^\s*[-*]\s*\[[^\]]*\]\([^)]*\.md\).*$\n?/gm;
const HEADING = /^#.*$/gm;

/** The index mostly points to the other files. Only what is written in it and nowhere else is a memory. */
function ownTextOfIndex(body: string): string {
  const text = body.replace(INDEX_LINE, "");
  return text.replace(HEADING, "").trim() === "" ? "" : text;
}

export function autoMemoryRef(name: string): string {
  return `auto-memory:${name}`;
}

/** One of Claude Code's auto-memory files as a record. Its ref is its name, so a changed file updates its memory. */
export async function readAutoMemory(file: ChangedFile): Promise<MemoryRecord | undefined> {
  if (file.size > LIMITS.contentBytes) return undefined;
  const name = basename(file.path);
  const { fields, body } = splitFrontMatter(await readFile(file.path, "utf8"));
  const description = typeof fields.description === "string" ? fields.description.trim() : "";
  const text = (name === INDEX_FILE ? ownTextOfIndex(body) : body).trim();
  const content = text.includes(description) ? text : `${description}\n\n${text}`.trim();
  if (content === "") return undefined;
  const type = fields.type ?? (fields.metadata as { type?: unknown } | null | undefined)?.type ?? name.split(/[_-]/)[0];
  return {
    content,
    kind: type === "feedback" ? "rule" : "note",
    origin: "captured",
    ref: autoMemoryRef(name),
    fingerprint: sha256(content),
    created_at: new Date(Math.min(file.createdAt, file.changedAt)).toISOString(),
  };
}
