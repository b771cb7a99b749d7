import type { Command } from "commander";
import { MemoryError } from "../../core/errors.ts";
import { revealed } from "../../core/injection/revealed.ts";
import type { MemoryView } from "../../core/model/view.ts";
import { each, examples, memoryId } from "../options.ts";
import { localDay, renderMemories } from "../render.ts";
import { act, type Shell } from "../shell.ts";
import { bold, dim, plural, printable, write } from "../terminal.ts";

const LABEL_LENGTH = 70;

export function defineReview(command: Command): void {
  command
    .option("--list", "only list the rules that wait")
    .option("--team", "review the rules of the team that this project is connected to");
  examples(command, ["memory review", "memory review --list --json"]);
  act(command, async (shell, { list, team }: { list?: boolean; team?: boolean }) => {
    if (!list) requirePerson(shell);
    const waiting = await shell.call("list", { kind: "rule", approved: false, all_projects: true, team });
    if (list || waiting.total === 0) {
      return shell.print(waiting, () => renderMemories(waiting.memories) || "No rule waits for approval.");
    }
    write(2, `${waiting.memories.map(inFull).join("\n")}\n`);
    await approve(shell, await choose(waiting.memories));
  });
}

export function defineApprove(command: Command): void {
  examples(command.argument("<id...>", "the memories to make rules of", each(memoryId)), ["memory approve 12 13"]);
  act(command, async (shell, ids: number[]) => {
    requirePerson(shell);
    const shown = await Promise.all([...new Set(ids)].map((id) => shell.call("show", { id })));
    write(2, `${shown.map(inFull).join("\n")}\n`);
    await approve(shell, shown);
  });
}

/** No flag stands in for the terminal, since an agent could pass it. */
function requirePerson({ interactive }: Shell): void {
  if (interactive) return;
  throw new MemoryError(
    "forbidden",
    "Cannot approve without a terminal: only a person can. `memory review --list` shows what waits.",
  );
}

/** Never clipped, and with nothing hidden: this is the text that the approval binds to. */
function inFull({ id, content, origin, project, created_at }: MemoryView): string {
  const facts = [`origin: ${origin}`, printable(project ?? "all projects"), localDay(created_at)];
  return `${bold(`#${id}`)} ${dim(facts.join(" · "))}\n    ${revealed(content, "    ")}\n`;
}

async function choose(rules: MemoryView[]): Promise<MemoryView[]> {
  const { multiselect } = await import("@clack/prompts");
  const options = rules.map(({ id, content }) => {
    const line = printable(content);
    return { value: id, label: `#${id} ${line.length > LABEL_LENGTH ? `${line.slice(0, LABEL_LENGTH)}…` : line}` };
  });
  const message = "Which become standing orders? (space: one, a: all, enter: approve)";
  const chosen = await multiselect({ message, options, required: false, output: process.stderr });
  return rules.filter(({ id }) => Array.isArray(chosen) && chosen.includes(id));
}

async function approve(shell: Shell, memories: readonly MemoryView[]): Promise<void> {
  if (memories.length === 0) return shell.print({ approved: 0, memories }, () => "Nothing was approved.");
  const result = await shell.call("approve", { rules: memories.map(({ id, content }) => ({ id, content })) });
  shell.print(result, () => `Approved ${plural(result.approved, "rule")}. \`memory forget ID\` withdraws one.`);
}
