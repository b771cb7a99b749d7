import { resolve } from "node:path";
import type { Command } from "commander";
import { type Followed, follow, followedIn, unfollow } from "../../clients/history/followed.ts";
import { ADAPTERS, adapterNamed } from "../../clients/registry.ts";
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
import { notYetFollowed, offerHistories } from "./setup-history.ts";

interface Options {
  yes?: boolean;
  dryRun?: boolean;
  remove?: boolean;
  hooks: boolean;
  /** Undefined: offer it. */
  history?: boolean;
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
    .option("--history", "also import the history that the clients have on disk, and this repository's commits")
    .option("--no-history", "do not look for it")
    .option("--instructions <file>", "put the block of instructions in this CLAUDE.md or AGENTS.md")
    .option("--no-instructions", "leave out the block of instructions");
  examples(command, ["memory setup", "memory setup claude-code cursor --yes --history", "memory setup --remove"]);
  act(command, setUp);
}

async function setUp(shell: Shell, names: string[], options: Options): Promise<void> {
  const clients = names.length > 0 ? names.map(clientNamed) : allClients().filter(({ installed }) => installed);
  const launch = currentLaunch(shell.settings.user);
  const outcome = new Outcome();
  let planned = targetsFor(clients, options).flatMap((target) => outcome.attempt(target, () => plan(target, launch)));

  if (planned.length > 0 && !shell.json) write(shell.interactive ? 2 : 1, `${planned.map(describe).join("\n\n")}\n\n`);
  for (const warning of options.remove ? [] : launchWarnings(launch)) shell.note(warning);
  const adapters = clients.map(({ id }) => adapterNamed(id));
  const followed = options.hooks && !options.remove ? await notYetFollowed(shell, adapters) : [];
  if (!options.dryRun) {
    const hookless = adapters.filter(({ id, hooks }) => !hooks && followed.some(({ client }) => client === id));
    const questions = [
      planned.length > 0 && `Change ${plural(planned.length, "file")}?`,
      hookless.length > 0 &&
        `Capture new sessions from the history of ${hookless.map(({ title }) => title).join(" and ")}?`,
    ].filter(Boolean);
    if (!options.yes && questions.length > 0) await shell.confirm(questions.join(" "));
    planned = planned.flatMap((each) =>
      outcome.attempt(each.target, () => (applyChange(each.target, launch) ? [each] : [])),
    );
    follow(shell.settings.home, followed);
  }
  const isEnded = ({ client }: Followed): boolean =>
    options.remove === true && (names.length === 0 || clients.some(({ id }) => id === client));
  const following = options.remove ? followedIn(shell.settings.home).filter(isEnded) : followed;
  if (!options.dryRun) unfollow(shell.settings.home, isEnded);

  const { problems } = outcome;
  const text = planned.length === 0 && problems.length > 0 ? "" : summary(clients, planned, following, options);
  if (text && !shell.json) write(1, `${text}\n`);
  for (const { message } of shell.json ? [] : problems) shell.note(message);
  const isOffered = !options.remove && options.history !== false;
  const history = isOffered ? await offerHistories(shell, names.length > 0 ? adapters : ADAPTERS, options) : [];
  const changes = planned.map(({ target, action, diff }) => ({ file: target.file, action, diff }));
  shell.print(
    { clients: clients.map(({ id }) => id), changes, problems, history, dry_run: options.dryRun === true },
    () => "",
  );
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

/** `following` are the histories that are caught up from now on, or no longer. */
function summary(
  clients: readonly Client[],
  planned: readonly Planned[],
  following: readonly Followed[],
  { remove, dryRun }: Options,
): string {
  const hookless = ADAPTERS.filter(({ id, hooks }) => !hooks && following.some(({ client }) => client === id));
  const caughtUp = hookless.map(
    ({ title }) => `  ${title}: ${remove ? "no longer caught up" : "its new sessions are caught up from its history"}.`,
  );
  if (planned.length + hookless.length === 0) {
    if (remove) return "There is nothing to remove.";
    if (clients.length === 0)
      return "No agent client was found. Name one, as in `memory setup cursor`, or see `memory path`.";
    return `Already set up: ${clients.map(({ title }) => title).join(", ")}.`;
  }
  if (dryRun) return `Would change ${plural(planned.length, "file")}. Nothing was changed.`;
  if (remove)
    return [`Removed from ${plural(planned.length, "file")}. Your memories are still stored.`, ...caughtUp].join("\n");
  const isChanged = ({ parts }: Client): boolean =>
    parts.some(({ file }) => planned.some(({ target }) => target.file === file));
  return [
    `${planned.length > 0 ? `Changed ${plural(planned.length, "file")}` : "Set up"}. \`memory setup --remove\` undoes it.`,
    ...clients.filter(isChanged).map(({ title, nextStep }) => `  ${title}: ${nextStep}.`),
    ...caughtUp,
  ].join("\n");
}
