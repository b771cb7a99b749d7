import type { Command } from "commander";
import { examples } from "../options.ts";
import { Progress } from "../progress.ts";
import { act } from "../shell.ts";
import { plural } from "../terminal.ts";

export function defineReindex(command: Command): void {
  examples(command, [
    "MEMORY_MODEL_DIR=~/models/all-mpnet-base-v2 memory reindex",
    "memory reindex    # back to the built-in model",
  ]);
  act(command, async (shell) => {
    // A daemon keeps its model for life: one is needed that has the new model, and then one that has the new vectors.
    await shell.client.stop();
    let step = await shell.call("reindex", {});
    {
      using progress = new Progress("Reindexing", step.total);
      while (step.done < step.total) {
        progress.advance(step.done - progress.done);
        step = await shell.call("reindex", {});
      }
    }
    await shell.client.stop();
    const { model, total } = step;
    shell.print({ model, reindexed: total }, () => `Indexed ${plural(total, "memory", "memories")} with ${model}.`);
  });
}
