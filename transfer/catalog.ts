import { MemoryError } from "../core/errors.ts";
import type { Format } from "./format.ts";
import { chatGpt } from "./formats/chatgpt.ts";
import { claude } from "./formats/claude.ts";
import { claudeMem } from "./formats/claude-mem.ts";
import { csv } from "./formats/csv.ts";
import { engram } from "./formats/engram.ts";
import { instructions } from "./formats/instructions.ts";
import { json } from "./formats/json.ts";
import { lines } from "./formats/lines.ts";
import { markdown } from "./formats/markdown.ts";
import { markdownExport } from "./formats/markdown-export.ts";
import { mcpMemory } from "./formats/mcp-memory.ts";
import { mcpMemoryService } from "./formats/mcp-memory-service.ts";
import { mem0 } from "./formats/mem0.ts";
import { openMemory } from "./formats/openmemory.ts";
import { snapshot } from "./formats/snapshot.ts";
import { yourMemory } from "./formats/yourmemory.ts";

/** The first that recognises a file reads it, so the least particular come last. */
export const formatsWith = (histories: readonly Format[] = []): Format[] => [
  snapshot,
  markdownExport,
  ...histories,
  yourMemory,
  mcpMemory,
  mem0,
  openMemory,
  mcpMemoryService,
  claudeMem,
  engram,
  chatGpt,
  claude,
  instructions,
  markdown,
  json,
  csv,
  lines,
];

const OTHER_NAMES = new Map<string, Format>([
  ["jsonl", json],
  ["ndjson", json],
  ["tsv", csv],
  ["text", lines],
  ["txt", lines],
  ["md", markdown],
  ["obsidian", markdown],
  ["basic-memory", markdown],
  ["skillmem", markdown],
]);

export function formatNamed(name: string, histories?: readonly Format[]): Format {
  const formats = formatsWith(histories);
  const wanted = name.toLowerCase();
  const format = formats.find((format) => format.name === wanted) ?? OTHER_NAMES.get(wanted);
  if (format) return format;
  const names = formats.map((format) => format.name).join(", ");
  throw new MemoryError("invalid", `"${name}" is no known format. Leave out --format, or give one of ${names}.`);
}
