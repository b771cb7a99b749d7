import type { Command } from "commander";
import { serveOnStdio } from "../../mcp/stdio.ts";
import { examples } from "../options.ts";
import { settingsOf } from "../shell.ts";

export function defineMcp(command: Command): void {
  examples(command, [
    "claude mcp add --scope user memory -- /path/to/memory mcp",
    "memory setup    # does that for every client",
  ]);
  command.action(() => serveOnStdio(() => settingsOf(command)));
}
