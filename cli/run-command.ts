import { CommanderError } from "commander";
import { MemoryError } from "../core/errors.ts";
import { COMMANDS } from "./commands.ts";
import { buildProgram } from "./program.ts";
import { isTerminal } from "./terminal.ts";

const VALUED_OPTIONS = new Set(["--user", "--api-key", "--env-file"]);
/** Other spellings of a command. */
const ALIASES: Record<string, string> = { "--export": "export", "--import": "import", "--stdio": "mcp" };

/** Finds the command, loads it alone, and runs it. */
export async function runCommand(given: readonly string[]): Promise<void> {
  const { args, name } = locateCommand(given);
  try {
    const named = name !== undefined && Object.hasOwn(COMMANDS, name) ? [name] : [];
    // Completions are made from every command's options.
    const program = await buildProgram(name === "completions" ? Object.keys(COMMANDS) : named);
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode !== 0) throw usageError(error, name);
  }
}

function locateCommand(given: readonly string[]): { args: string[]; name: string | undefined } {
  const at = given.findIndex(
    (arg, i) => (Object.hasOwn(ALIASES, arg) || !arg.startsWith("-")) && !VALUED_OPTIONS.has(given[i - 1]),
  );
  if (at < 0) {
    const isBare = given.every((arg, i) => VALUED_OPTIONS.has(arg.split("=")[0]) || VALUED_OPTIONS.has(given[i - 1]));
    if (isBare && !isTerminal(0)) return { args: [...given, "mcp"], name: "mcp" };
    return { args: isBare ? ["--help"] : [...given], name: undefined };
  }
  if (given[at] === "help") return locateCommand([...given.toSpliced(at, 1), "--help"]);
  const name = Object.hasOwn(ALIASES, given[at]) ? ALIASES[given[at]] : given[at];
  return { args: given.with(at, name), name };
}

function usageError({ code, message }: CommanderError, name: string | undefined): MemoryError {
  const cause =
    code === "commander.help"
      ? "a command is missing"
      : message
          .replace(/^error: /, "")
          .replace(/\n/g, " ")
          .replace(/\.$/, "");
  const isKnown = name !== undefined && Object.hasOwn(COMMANDS, name);
  const dash =
    code === "commander.unknownOption" && /'-[^']*\s/.test(cause) ? " Put -- before text that starts with a dash." : "";
  return new MemoryError("invalid", `Wrong usage: ${cause}.${dash} See \`memory ${isKnown ? `${name} ` : ""}--help\`.`);
}
