import type { Command } from "commander";
import { clientNamed } from "../../clients/setup/catalog.ts";
import { currentLaunch } from "../../clients/setup/launch.ts";
import { MemoryError } from "../../core/errors.ts";
import { commandLine } from "../../platform/shell.ts";
import { examples } from "../options.ts";
import { act } from "../shell.ts";

export function definePath(command: Command): void {
  examples(command.argument("[client]", "whose format to print the block in"), ["memory path", "memory path codex"]);
  act(command, async (shell, name: string | undefined) => {
    const { title, parts } = clientNamed(name ?? "claude-desktop");
    const server = parts.find(({ kind }) => kind === "server");
    if (!server)
      throw new MemoryError(
        "invalid",
        `${title} takes no MCP server. \`memory import --format ${name}\` reads its history.`,
      );
    const launch = currentLaunch(shell.settings.user);
    const path = launch.command.length === 1 ? launch.command[0] : commandLine(launch.command);
    const block = server.add("", launch).trimEnd();
    shell.print({ path, ...launch, block, file: name && server.file }, () => `${path}\n\n${block}`);
    if (name && !shell.json) shell.note(`The block goes into ${server.file}.`);
  });
}
