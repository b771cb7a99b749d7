import type { Command } from "commander";
import type { MemoryView } from "../../core/model/view.ts";
import type { Call } from "../../daemon/client.ts";
import { examples, memoryId } from "../options.ts";
import { act } from "../shell.ts";

function onOneMemory(
  done: string,
  change: (call: Call, id: number) => Promise<MemoryView>,
): (command: Command) => void {
  return (command) => {
    examples(command.argument("<id>", "the memory", memoryId), [`memory ${command.name()} 12`]);
    act(command, async (shell, id: number) => shell.print(await change(shell.call, id), () => `${done} #${id}.`));
  };
}

export const defineRestore = onOneMemory("Restored", (call, id) => call("restore", { id }));
export const definePin = onOneMemory("Pinned", (call, id) => call("pin", { id }));
export const defineUnpin = onOneMemory("Unpinned", (call, id) => call("pin", { id, pinned: false }));
