import type { Command } from "commander";
import { MemoryError } from "../../core/errors.ts";
import { examples, textOf } from "../options.ts";
import { act, type Shell } from "../shell.ts";
import { printable, table } from "../terminal.ts";

interface Options {
  key?: string;
  team?: string;
  as?: string;
  insecureHttp?: boolean;
  remove?: boolean;
}

/** A key given to this command is the server's, and means nothing to the store here. */
const KEYLESS = { api_key: undefined };

export function defineConnect(command: Command): void {
  command
    .argument("[url]", "the team's server; leave it out to list the connected projects")
    .option("--key <key>", "your key from `memory user add`, or - to read it from stdin (default: ask)")
    .option("--team <team>", "which team, if you are in several")
    .option("--as <name>", "the project's name in the team (default: from its repository)")
    .option("--insecure-http", "allow plain HTTP to another machine")
    .option("--remove", "disconnect this project, and drop its key");
  examples(command, [
    "memory connect https://memory.example.com",
    "memory connect https://memory.example.com --team shop --key - < key.txt",
    "memory connect --remove",
  ]);
  act(command, async (shell, url: string | undefined, options: Options) => {
    if (options.remove) {
      const gone = await shell.call("connection.remove", {}, KEYLESS);
      return shell.print(gone, () => `Disconnected from ${printable(gone.team)}. What you shared stays with the team.`);
    }
    if (url !== undefined) return attach(shell, url, options);
    const listed = await shell.call("connection.list", {}, KEYLESS);
    const rows = listed.connections.map((each) => [each.folder, `team ${each.team}`, each.url].map(printable));
    shell.print(listed, () => table(rows) || "No project is connected. Run `memory connect URL` in one.");
  });
}

async function attach(shell: Shell, url: string, { key, team, as, insecureHttp }: Options): Promise<void> {
  const asked = { url, key: await keyOf(shell, key), team, name: as, insecure_http: insecureHttp };
  const made = await shell.call("connection.add", asked, KEYLESS);
  shell.print(made, () =>
    [
      printable(
        `Connected ${made.project ?? "this project"} to the team ${made.team}, as ${made.member} (${made.role}).`,
      ),
      "A recall here now sends its query to the server, and returns the team's memories with yours.",
      "Sessions here start with the team's approved rules, from a copy that is kept up to date in the background.",
      "Nothing is stored there but by `memory remember --team`, `memory share`, or an agent's scope: team.",
    ].join("\n"),
  );
}

async function keyOf({ settings, interactive }: Shell, flag: string | undefined): Promise<string> {
  const given = flag ?? settings.api_key;
  if (given !== undefined) return textOf([given]);
  if (!interactive) {
    throw new MemoryError("invalid", "Cannot connect without a key, and there is no terminal to ask on: pass --key.");
  }
  const { password } = await import("@clack/prompts");
  const typed = await password({ message: "Your key for this server", output: process.stderr });
  if (typeof typed === "string") return typed;
  throw new MemoryError("refused", "Nothing was changed.");
}
