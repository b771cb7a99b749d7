import type { Command } from "commander";
import { each, examples, memoryId } from "../options.ts";
import { act } from "../shell.ts";
import { describeWritten } from "./remember.ts";

export function defineShare(command: Command): void {
  examples(command.argument("<id...>", "the memories to copy to the team", each(memoryId)), ["memory share 12 13"]);
  act(command, async (shell, ids: number[]) => {
    const result = await shell.call("share", { ids });
    shell.print(result, () => result.shared.map((copy) => `#${copy.from}: ${describeWritten(copy)}`).join("\n"));
  });
}
