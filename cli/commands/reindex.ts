import type { Command } from "commander";
import { examples } from "../options.ts";
import { act } from "../shell.ts";
import { isTerminal, plural, write } from "../terminal.ts";

export function defineReindex(command: Command): void {
  examples(command, [
    "MEMORY_MODEL_DIR=~/models/all-mpnet-base-v2 memory reindex",
    "memory reindex    # back to the built-in model",
  ]);
  act(command, async (shell) => {
    // An owner keeps its model for life: one is needed that has the new model, and then one that has the new vectors.
    await shell.client.stop();
    let step = await shell.call("reindex", {});
    while (step.done < step.total) {
      write(2, `Reindexing: ${step.done} of ${step.total}${isTerminal(2) ? "\r" : "\n"}`);
      step = await shell.call("reindex", {});
    }
    await shell.client.stop();
    const { model, total } = step;
    shell.print({ model, reindexed: total }, () => `Indexed ${plural(total, "memory", "memories")} with ${model}.`);
  });
}
