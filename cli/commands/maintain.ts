import type { Command } from "commander";
import { examples } from "../options.ts";
import { renderMemories } from "../render.ts";
import { act } from "../shell.ts";
import { plural } from "../terminal.ts";

export function defineMaintain(command: Command): void {
  command.option("--dry-run", "show what would fade, and change nothing");
  act(
    examples(command, ["memory maintain --dry-run", "memory maintain"]),
    async (shell, { dryRun }: { dryRun?: boolean }) => {
      const { forgetting } = shell.settings;
      const result = await shell.call("maintain", { forgetting, dry_run: dryRun });
      shell.print(result, () => {
        const { memories, anchored } = result;
        const kept = anchored > 0 ? ` Strong neighbours keep ${anchored} more in view.` : "";
        if (memories.length === 0) return `Nothing is weak enough to fade.${kept}`;
        const count = plural(memories.length, "memory", "memories");
        if (dryRun) return `${renderMemories(memories)}\nWould ${forgetting} ${count}.${kept}`;
        return forgetting === "delete"
          ? `Deleted ${count}.${kept}`
          : `${count} faded; \`memory list --state faded\` shows them.${kept}`;
      });
    },
  );
}
