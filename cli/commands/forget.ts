import type { Command } from "commander";
import type { Forgotten } from "../../core/operations/forget.ts";
import { addFilterOptions, type FilterOptions, filterOf } from "../filter-options.ts";
import { each, examples, memoryId } from "../options.ts";
import { renderMemories } from "../render.ts";
import { act } from "../shell.ts";
import { plural, write } from "../terminal.ts";

/** How many memories are shown above the question. */
const SAMPLE = 5;

interface Options extends FilterOptions {
  about?: string;
  allProjects?: boolean;
  purge?: boolean;
  wait?: boolean;
  dryRun?: boolean;
  yes?: boolean;
}

export function defineForget(command: Command): void {
  addFilterOptions(command.argument("[id...]", "the memories to forget; or give a filter", each(memoryId)))
    .option("--about <text>", "only about this matter, by meaning")
    .option("--all-projects", "let the filter reach every project")
    .option("--purge", "destroy the text, in the snapshots too; this cannot be undone")
    .option("--wait", "with --purge: return only once the disk is cleared, in a large store too")
    .option("--dry-run", "show what would go, and change nothing")
    .option("--yes", "do not ask first");
  examples(command, [
    "memory forget 12 13",
    "memory forget --origin captured --before 2026-01-01 --dry-run",
    'memory forget --about "my job search"',
    "memory forget 12 --purge",
  ]);
  act(command, async (shell, ids: number[], options: Options) => {
    const { about, purge, dryRun, yes } = options;
    let asked = { ids, filter: filterOf(options), about, all_projects: options.allProjects, purge };
    if (!dryRun && !yes && (purge || ids.length === 0)) {
      const preview = await shell.call("forget", { ...asked, dry_run: true });
      if (preview.forgotten > 0) {
        // Nobody can tell from its words what a search by meaning picks, so all of that is shown.
        const shown = about === undefined ? preview.memories.slice(0, SAMPLE) : preview.memories;
        if (shell.interactive || (about !== undefined && !shell.json)) write(2, `${renderMemories(shown)}\n`);
        await shell.confirm(purge ? `Destroy ${counted(preview)} for good?` : `Forget ${counted(preview)}?`);
        // Exactly what the person agreed to, whatever has been stored since.
        asked = { ...asked, ids: preview.ids, filter: {}, about: undefined };
      }
    }
    const result = await shell.call("forget", { ...asked, wait: options.wait, dry_run: dryRun });
    shell.print(result, () => describeForgotten(result, purge === true));
  });
}

function counted({ forgotten }: Forgotten): string {
  return plural(forgotten, "memory", "memories");
}

export function describeForgotten(result: Forgotten, purge: boolean, undo?: string): string {
  const { ids, memories, dry_run, also_in = [], not_cleared = [] } = result;
  if (ids.length === 0) return "No memory matches.";
  const what = ids.length === 1 ? `#${ids[0]}` : counted(result);
  const done = purge
    ? `Purged ${what}.`
    : `Forgot ${what}. \`${undo ?? `memory restore ${ids.length === 1 ? ids[0] : "ID"}`}\` undoes that.`;
  return [
    dry_run ? `${renderMemories(memories)}\nWould ${purge ? "purge" : "forget"} ${what}. Nothing was changed.` : done,
    ...(also_in.length > 0 ? [`The same text is also in ${also_in.map((id) => `#${id}`).join(", ")}.`] : []),
    ...not_cleared.map((place) => `Not cleared: ${place}.`),
  ].join("\n");
}
