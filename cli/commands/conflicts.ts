import type { Command } from "commander";
import { KEPT, type Kept } from "../../core/changes/conflicts.ts";
import type { ProjectChoice } from "../../core/projects/catalog.ts";
import { choice, examples, memoryId, wholeNumber } from "../options.ts";
import { renderMemories } from "../render.ts";
import { act, projectChoiceOf } from "../shell.ts";
import { isTerminal } from "../terminal.ts";

/** A person gets a screenful. A script gets everything, unless it asks for less. */
const SCREENFUL = 10;

interface ListOptions {
  project?: ProjectChoice;
  allProjects?: boolean;
  team?: boolean;
  limit?: number;
}

export function defineConflicts(command: Command): void {
  examples(command, ["memory conflicts", "memory conflicts settle 12 --keep newer"]);

  const list = command
    .command("list", { isDefault: true })
    .description("list each outdated memory under its update")
    .option("--project <name|path>", "those of this project (default: the current folder's)", projectChoiceOf)
    .option("--all-projects", "list every project's")
    .option("--team", "list those of this project's team instead")
    .option("--limit <count>", `at most this many (default: ${SCREENFUL} on a terminal, else all)`, wholeNumber);
  act(list, async (shell, { project, allProjects, team, ...options }: ListOptions) => {
    const limit = options.limit ?? (isTerminal(1) && !shell.json ? SCREENFUL : undefined);
    const listed = await shell.call("conflict.list", { project, all_projects: allProjects, team, limit });
    const { conflicts, total } = listed;
    shell.print(listed, () => conflicts.map(({ older, newer }) => renderMemories([newer, older])).join("\n\n"));
    if (shell.json) return;
    if (conflicts.length < total)
      shell.note(`These are the newest ${conflicts.length} of ${total}. --limit shows more.`);
    if (!isTerminal(2)) return;
    const [first] = conflicts;
    if (first) shell.note(`Settle one with \`memory conflicts settle ${first.older.id} --keep ${KEPT.join("|")}\`.`);
    else if (total === 0) shell.note("No memory here is marked as outdated.");
  });

  const settle = command
    .command("settle")
    .description("say which of the two holds; the other becomes history")
    .argument("<id>", "the outdated memory", memoryId)
    .addOption(choice("--keep <side>", "the one that is true", KEPT).makeOptionMandatory());
  act(settle, async (shell, id: number, { keep }: { keep: Kept }) => {
    const settled = await shell.call("conflict.settle", { id, keep });
    const [kept, other] = keep === "older" ? [settled.older, settled.newer] : [settled.newer, settled.older];
    shell.print(settled, () =>
      keep === "both"
        ? `Kept #${other.id} and #${kept.id}, and took the mark off.`
        : `Kept #${kept.id}. #${other.id} is history now, and \`memory restore ${other.id}\` brings it back.`,
    );
  });
}
