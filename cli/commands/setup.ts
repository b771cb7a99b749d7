import { resolve } from "node:path";
import type { Command } from "commander";
import { allClients, type Client, clientNamed } from "../../clients/setup/catalog.ts";
import { changedLines } from "../../clients/setup/diff.ts";
import { instructionsPart } from "../../clients/setup/instructions-part.ts";
import { currentLaunch, type Launch, launchWarnings } from "../../clients/setup/launch.ts";
import { PART_KINDS } from "../../clients/setup/part.ts";
import { applyChange, changeFor, type Target } from "../../clients/setup/plan.ts";
import { targetsOf } from "../../clients/setup/targets.ts";
import { messageOf } from "../../core/errors.ts";
import { examples } from "../options.ts";
import { act, type Shell } from "../shell.ts";
import { bold, green, plural, printable, red, write } from "../terminal.ts";

interface Options {
  yes?: boolean;
  dryRun?: boolean;
  remove?: boolean;
  hooks: boolean;
  /** A file to put the block in, in place of the clients' own. */
  instructions?: string | false;
}

interface Planned {
  readonly target: Target;
  readonly action: "create" | "change" | "delete";
  readonly diff: string[];
}

/** What became of each file. */
class Outcome {
  readonly problems: { file: string; message: string }[] = [];

  /** One file's fault does not keep the others from being set up. */
  attempt<T>({ file }: Target, work: () => T[]): T[] {
    try {
      return work();
    } catch (error) {
      const way = "Mend it and run this again, or paste in what `memory path CLIENT` prints.";
      this.problems.push({ file, message: `Left ${file} alone, because ${messageOf(error)}. ${way}` });
      return [];
    }
  }
}

export function defineSetup(command: Command): void {
  command
    .argument(
      "[client...]",
      `${allClients()
        .map(({ id }) => id)
        .join(", ")} (default: those that are installed)`,
    )
    .option("--yes", "do not ask first")
    .option("--dry-run", "show the change, and make none")
    .option("--remove", "take out all that setup put in")
    .option("--no-hooks", "leave out the hooks that capture sessions and inject memories")
    .option("--instructions <file>", "put the block of instructions in this CLAUDE.md or AGENTS.md")
    .option("--no-instructions", "leave out the block of instructions");
  examples(command, ["memory setup", "memory setup claude-code cursor --yes", "memory setup --remove"]);
  act(command, setUp);
}

async function setUp(shell: Shell, names: string[], options: Options): Promise<void> {
  const clients = names.length > 0 ? names.map(clientNamed) : allClients().filter(({ installed }) => installed);
  const launch = currentLaunch(shell.settings.user);
  const outcome = new Outcome();
  let planned = targetsFor(clients, options).flatMap((target) => outcome.attempt(target, () => plan(target, launch)));

  if (planned.length > 0 && !shell.json) write(shell.interactive ? 2 : 1, `${planned.map(describe).join("\n\n")}\n\n`);
  for (const warning of options.remove ? [] : launchWarnings(launch)) shell.note(warning);
  if (planned.length > 0 && !options.dryRun) {
    if (!options.yes) await shell.confirm(`Change ${plural(planned.length, "file")}?`);
    planned = planned.flatMap((each) =>
      outcome.attempt(each.target, () => (applyChange(each.target, launch) ? [each] : [])),
    );
  }

  const { problems } = outcome;
  const changes = planned.map(({ target, action, diff }) => ({ file: target.file, action, diff }));
  const result = { clients: clients.map(({ id }) => id), changes, problems, dry_run: options.dryRun === true };
  shell.print(result, () => (planned.length === 0 && problems.length > 0 ? "" : summary(clients, planned, options)));
  for (const { message } of shell.json ? [] : problems) shell.note(message);
  if (problems.length > 0) process.exitCode = 1;
}

function targetsFor(clients: readonly Client[], { remove, hooks, instructions }: Options): Target[] {
  const chosen = { server: true, hooks, instructions: instructions === undefined };
  const targets = targetsOf(clients, remove ? [] : PART_KINDS.filter((kind) => chosen[kind]));
  if (!instructions) return targets;
  const part = instructionsPart(resolve(instructions));
  return [
    ...targets.filter(({ file }) => file !== part.file),
    { file: part.file, parts: [part], wanted: remove ? [] : [part] },
  ];
}

function plan(target: Target, launch: Launch): Planned[] {
  const { before, after } = changeFor(target, launch);
  if (before === after) return [];
  const action = before === undefined ? "create" : after === undefined ? "delete" : "change";
  return [{ target, action, diff: changedLines(before ?? "", after ?? "") }];
}

function describe({ target, action, diff }: Planned): string {
  const lines = diff.map((line) => (line.startsWith("+") ? green : red)(printable(line.replaceAll("\t", "  "))));
  return [bold(`${action} ${printable(target.file)}`), ...lines].join("\n");
}

function summary(clients: readonly Client[], planned: readonly Planned[], { remove, dryRun }: Options): string {
  if (planned.length === 0) {
    if (remove) return "There is nothing to remove.";
    if (clients.length === 0)
      return "No agent client was found. Name one, as in `memory setup cursor`, or see `memory path`.";
    return `Already set up: ${clients.map(({ title }) => title).join(", ")}.`;
  }
  if (dryRun) return `Would change ${plural(planned.length, "file")}. Nothing was changed.`;
  if (remove) return `Removed from ${plural(planned.length, "file")}. Your memories are still stored.`;
  const isChanged = ({ server, extras }: Client): boolean =>
    [server, ...extras].some(({ file }) => planned.some(({ target }) => target.file === file));
  return [
    `Changed ${plural(planned.length, "file")}. \`memory setup --remove\` undoes it.`,
    ...clients.filter(isChanged).map(({ title, nextStep }) => `  ${title}: ${nextStep}.`),
  ].join("\n");
}
