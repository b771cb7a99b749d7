import { type Command, InvalidArgumentError } from "commander";
import type { IssuedKey, KeyView } from "../../core/accounts/keys.ts";
import { VISIBILITIES, type Visibility } from "../../core/model/memory.ts";
import { examples } from "../options.ts";
import { localDay } from "../render.ts";
import { act, type Shell } from "../shell.ts";
import { printable, table } from "../terminal.ts";

interface Rights {
  read?: string[];
  write?: Visibility[];
  description?: string;
  inherit?: boolean;
}

export function defineAgent(command: Command): void {
  examples(command, [
    "memory agent add coder",
    "memory agent add reviewer --read shared coder --write private",
    "memory agent add reporter --read shared --write none",
    'MEMORY_API_KEY=ym_… memory recall "release day"',
  ]);

  const add = command
    .command("add")
    .description("issue an agent's key; for a known agent, a new one in place of the old")
    .argument("<name>")
    .option("--read <what...>", "shared, private (its own), and the only agents to read (default: all)", words)
    .option("--write <what...>", "shared, private, or none (default: shared and private)", visibilities)
    .option("--description <text>", "what the agent is for")
    .option("--inherit", "let it read the private memories of the revoked agent that had its name");
  act(add, async (shell, agent_id: string, { read, write, ...rest }: Rights) => {
    showKey(shell, await shell.call("agent.add", { agent_id, can_read: read, can_write: write, ...rest }));
  });

  act(command.command("list", { isDefault: true }).description("list your agents and their rights"), async (shell) => {
    const listed = await shell.call("agent.list", {});
    shell.print(listed, () => table(listed.agents.map(rowOf)));
  });

  const rotate = command.command("rotate").description("replace an agent's key, keeping its rights");
  act(rotate.argument("<name>"), async (shell, agent_id: string) => {
    showKey(shell, await shell.call("agent.rotate", { agent_id }));
  });

  const revoke = command.command("revoke").description("stop an agent's key; its memories stay");
  act(revoke.argument("<name>"), async (shell, agent_id: string) => {
    shell.print(await shell.call("agent.revoke", { agent_id }), () => `Revoked the key of ${printable(agent_id)}.`);
  });
}

/** The key alone goes to stdout, so that a script can capture it. */
export function showKey(shell: Shell, issued: IssuedKey): void {
  const { agent_id, user_id, api_key, rotated, warning } = issued;
  if (!shell.json) shell.note(`The key of ${agent_id ?? user_id}${rotated ? ", whose old key no longer works" : ""}:`);
  shell.print(issued, () => api_key);
  if (!shell.json) shell.note(warning);
}

/** Values may be given apart, or joined by commas. */
function words(text: string, before: string[] = []): string[] {
  return [...before, ...text.split(",").map((word) => word.trim())];
}

function visibilities(text: string, before: Visibility[] = []): Visibility[] {
  const named = words(text).filter((word) => word !== "none");
  const known = VISIBILITIES.filter((visibility) => named.includes(visibility));
  if (known.length === new Set(named).size) return [...before, ...known];
  throw new InvalidArgumentError("Give shared, private, both, or none.");
}

function rowOf({ agent_id, can_read, can_write, description, created_at, revoked_at }: KeyView): string[] {
  return [
    agent_id ?? "",
    revoked_at === null ? `issued ${localDay(created_at)}` : `revoked ${localDay(revoked_at)}`,
    `reads ${can_read.join(", ") || "shared, private"}`,
    `writes ${can_write.join(", ") || "nothing"}`,
    description,
  ].map(printable);
}
