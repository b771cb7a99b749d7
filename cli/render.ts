import { dayOf, zonedTime } from "../core/dates.ts";
import { marksOf } from "../core/model/mark.ts";
import type { MemoryView } from "../core/model/view.ts";
import { localTimeZone } from "../platform/process.ts";
import { bold, cyan, dim, isTerminal, printable } from "./terminal.ts";

/** How many lines of a memory a terminal listing shows. */
const PREVIEW_LINES = 4;
const SHOWN_PATHS = 3;
const LEAST_INDENT = 7;

type Listed = MemoryView & { via_graph?: boolean };

const timeZone = localTimeZone();

/** The day of a time from a result, in the person's zone. */
export function localDay(time: string): string {
  return dayOf(time, timeZone);
}

/** A time from a result, on the person's clock. */
export function localTime(time: string): string {
  return zonedTime(time, timeZone);
}

/** On a terminal, a preview over a line of facts. Elsewhere one whole record a line: id, text and facts, between tabs. */
export function renderMemories<T extends Listed>(
  memories: readonly T[],
  more: (memory: T) => string[] = () => [],
): string {
  if (!isTerminal(1)) {
    return memories
      .map((memory) => [memory.id, printable(memory.content), factsOf(memory, more(memory)).join(", ")].join("\t"))
      .join("\n");
  }
  const indent = memories.reduce((most, { id }) => Math.max(most, `#${id} `.length), LEAST_INDENT);
  const width = Math.max(40, (process.stdout.columns || 80) - indent);
  const rendered = memories.map((memory) => {
    const facts = wrap(factsOf(memory, more(memory)).join(" · "), width).map(dim);
    return (
      bold(cyan(`#${memory.id}`.padEnd(indent))) + [...preview(memory, width), ...facts].join(`\n${" ".repeat(indent)}`)
    );
  });
  return rendered.join("\n");
}

export function withConflicts(summary: string, conflicts: readonly MemoryView[]): string {
  if (conflicts.length === 0) return summary;
  return `${summary}\nIt may conflict with the following. Both stay until \`memory conflicts settle\` says which holds:\n${renderMemories(conflicts)}`;
}

function factsOf(memory: Listed, more: readonly string[]): string[] {
  const facts = [
    memory.state !== "active" && memory.state,
    ...marksOf(memory, timeZone),
    memory.kind === "rule" ? `${memory.approved ? "approved" : "unapproved"} rule` : memory.kind,
    memory.speaker && `said by ${memory.speaker}`,
    memory.space.startsWith("team:") && `by ${memory.user_id} in ${memory.space}`,
    memory.project ?? "global",
    memory.context_paths.length > 0 && `for ${pathsOf(memory)}`,
    localDay(memory.created_at),
    memory.pinned && "pinned",
    memory.visibility === "private" && "private",
    memory.via_graph && "via graph",
    ...more,
  ];
  return facts.filter((fact) => typeof fact === "string").map(printable);
}

function pathsOf({ context_paths: paths }: MemoryView): string {
  return paths.slice(0, SHOWN_PATHS).join(" ") + (paths.length > SHOWN_PATHS ? ` +${paths.length - SHOWN_PATHS}` : "");
}

function preview({ id, content }: MemoryView, width: number): string[] {
  const start = content.slice(0, width * (PREVIEW_LINES + 1));
  const lines = start.split("\n").flatMap((line) => wrap(printable(line), width));
  if (lines.length <= PREVIEW_LINES && start === content) return lines;
  return [...lines.slice(0, PREVIEW_LINES), dim(`[clipped: \`memory show ${id}\` has it all]`)];
}

function wrap(line: string, width: number): string[] {
  return line.match(new RegExp(`.{1,${width}}(?: |$)|.{1,${width}}`, "gu"))?.map((part) => part.trimEnd()) ?? [""];
}
