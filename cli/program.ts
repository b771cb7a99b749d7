import { Command } from "commander";
import { VERSION } from "../platform/version.ts";
import { COMMANDS } from "./commands.ts";
import { examples } from "./options.ts";

/** The program, with the named commands defined in full. With none named, all are listed by their summaries. */
export async function buildProgram(loaded: readonly string[]): Promise<Command> {
  const program = new Command("memory")
    .description("Long-term memory for AI agents, in one file.")
    .version(VERSION)
    .option("--json", "print one JSON value, errors included")
    .option("--user <name>", "whose memories (default: MEMORY_USER, else your login)")
    .option("--api-key <key>", "act as an agent (default: MEMORY_API_KEY)")
    .option("--env-file <file>", "read settings from a file, DATABASE_URL included")
    .helpCommand(false)
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => {} })
    .exitOverride();
  examples(program, [
    'memory remember "We deploy on Fridays"',
    'memory recall "release day"',
    "memory setup",
    "memory recall --help",
  ]);
  for (const name of loaded.length > 0 ? loaded : Object.keys(COMMANDS)) {
    const { group, summary, load } = COMMANDS[name];
    const command = program.command(name).helpGroup(group).summary(summary);
    command.description(`${summary[0].toUpperCase()}${summary.slice(1)}.`);
    if (loaded.length > 0) (await load())(command);
  }
  return program;
}
