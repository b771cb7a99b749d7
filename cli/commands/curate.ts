import type { Command } from "commander";
import type { MemoryView } from "../../core/model/view.ts";
import type { Call } from "../../daemon/client.ts";
import type { FilterOptions } from "../filter-options.ts";
import { addFilterOptions, filterOf } from "../filter-options.ts";
import { each, examples, memoryId } from "../options.ts";
import { withConflicts } from "../render.ts";
import { act } from "../shell.ts";
import { plural } from "../terminal.ts";

function onOneMemory(
  done: string,
  change: (call: Call, id: number) => Promise<MemoryView>,
): (command: Command) => void {
  return (command) => {
    examples(command.argument("<id>", "the memory", memoryId), [`memory ${command.name()} 12`]);
    act(command, async (shell, id: number) => shell.print(await change(shell.call, id), () => `${done} #${id}.`));
  };
}

export const definePin = onOneMemory("Pinned", (call, id) => call("pin", { id }));
export const defineUnpin = onOneMemory("Unpinned", (call, id) => call("pin", { id, pinned: false }));
export const defineMute = onOneMemory("Muted", (call, id) => call("mute", { id }));
export const defineUnmute = onOneMemory("Unmuted", (call, id) => call("mute", { id, muted: false }));

export function defineRestore(command: Command): void {
  addFilterOptions(
    command.argument(
      "[id...]",
      "the memories to restore; or give a filter, which picks from the forgotten",
      each(memoryId),
    ),
  ).option("--all-projects", "let the filter reach every project");
  examples(command, ["memory restore 12", "memory restore 12 13", "memory restore --state faded --match staging"]);
  act(command, async (shell, ids: number[], options: FilterOptions & { allProjects?: boolean }) => {
    const filter = filterOf(options);
    if (ids.length === 1 && Object.values(filter).every((value) => value === undefined)) {
      const restored = await shell.call("restore", { id: ids[0] });
      return shell.print(restored, () => withConflicts(`Restored #${ids[0]}.`, restored.conflicts));
    }
    const result = await shell.call("restore.many", { ids, filter, all_projects: options.allProjects });
    shell.print(result, () => `Restored ${plural(result.restored, "memory", "memories")}.`);
  });
}
