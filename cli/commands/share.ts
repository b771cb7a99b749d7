import { join, relative } from "node:path";
import type { Command } from "commander";
import { each, examples, memoryId } from "../options.ts";
import { act, type Shell } from "../shell.ts";
import { printable } from "../terminal.ts";
import { describeWritten } from "./remember.ts";

export function defineShare(command: Command): void {
  command
    .argument("<id...>", "the memories to copy to the team", each(memoryId))
    .option("--repo", "write them as Markdown files under .agent-memory/ in this repository");
  examples(command, ["memory share 12 13", "memory share 12 --repo"]);
  act(command, async (shell, ids: number[], { repo }: { repo?: boolean }) => {
    if (repo) return shareInRepository(shell, ids);
    const result = await shell.call("share", { ids });
    shell.print(result, () => result.shared.map((copy) => `#${copy.from}: ${describeWritten(copy)}`).join("\n"));
  });
}

async function shareInRepository(shell: Shell, ids: number[]): Promise<void> {
  const result = await shell.call("share.repository", { ids });
  const lines = result.shared.map(({ from, path, scrubbed }) => {
    const without = scrubbed.length > 0 ? `, without its secrets (${scrubbed.join(", ")})` : "";
    return printable(`#${from}: wrote ${relative(process.cwd(), join(result.root, path))}${without}`);
  });
  shell.print(result, () => [...lines, "Once that is committed, your colleagues' agents find it."].join("\n"));
}
