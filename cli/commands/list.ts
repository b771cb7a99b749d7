import type { Command } from "commander";
import { addFilterOptions, type FilterOptions, filterOf } from "../filter-options.ts";
import { examples, wholeNumber } from "../options.ts";
import { renderMemories } from "../render.ts";
import { act } from "../shell.ts";
import { isTerminal, plural } from "../terminal.ts";

/** A person gets a screenful. A script gets everything, unless it asks for less. */
const SCREENFUL = 20;

export function defineList(command: Command): void {
  addFilterOptions(command)
    .option("--all-projects", "list every project's")
    .option("--team", "list those of this project's team instead")
    .option("--limit <count>", `at most this many (default: ${SCREENFUL} on a terminal, else all)`, wholeNumber);
  examples(command, [
    "memory list",
    "memory list --kind rule --all-projects",
    "memory list --state faded --since 2026-01-01",
  ]);
  act(command, async (shell, options: FilterOptions & { allProjects?: boolean; team?: boolean; limit?: number }) => {
    const limit = options.limit ?? (isTerminal(1) && !shell.json ? SCREENFUL : undefined);
    const listed = await shell.call("list", {
      ...filterOf(options),
      all_projects: options.allProjects,
      team: options.team,
      limit,
    });
    const { memories, total } = listed;
    shell.print(listed, () => renderMemories(memories, ({ strength }) => [`strength ${strength.toFixed(2)}`]));
    if (shell.json) return;
    if (memories.length < total)
      shell.note(
        `These are the newest ${memories.length} of ${plural(total, "memory", "memories")}. --limit shows more.`,
      );
    else if (total === 0 && isTerminal(2)) shell.note("No memories here. --all-projects and --state all look further.");
  });
}
