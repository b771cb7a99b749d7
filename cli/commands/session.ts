import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Command } from "commander";
import { zonedTime } from "../../core/dates.ts";
import type { SessionView } from "../../core/sessions/session-view.ts";
import type { MessageView, ShownSession } from "../../core/sessions/show-session.ts";
import { localTimeZone } from "../../platform/process.ts";
import { commandLine } from "../../platform/shell.ts";
import { addFilterOptions, type FilterOptions, filterOf } from "../filter-options.ts";
import { examples, wholeNumber } from "../options.ts";
import { act, type Shell } from "../shell.ts";
import { bold, cyan, dim, isTerminal, plural, printable } from "../terminal.ts";
import { describeForgotten } from "./forget.ts";

/** A person gets a screenful. A script gets everything, unless it asks for less. */
const SCREENFUL = 10;

interface ListOptions extends FilterOptions {
  branch?: string;
  file?: string;
  client?: string;
  query?: string;
  allProjects?: boolean;
  limit?: number;
}

interface ForgetOptions {
  purge?: boolean;
  wait?: boolean;
  dryRun?: boolean;
  yes?: boolean;
}

export function defineSession(command: Command): void {
  examples(command, [
    "memory session list --since 2026-05-07",
    "memory session list --file src/cart.ts",
    "memory session show 4f9c2e7a",
    "memory session forget 4f9c2e7a",
  ]);
  const list = addFilterOptions(
    command.command("list", { isDefault: true }).description("list sessions, newest first, each with its digest"),
  )
    .option("--branch <branch>", "only those that worked on this branch")
    .option("--file <path>", "only those that edited this file, or one in this folder")
    .option("--client <name>", "only this agent client's")
    .option("--query <text>", "only those about this, best first")
    .option("--all-projects", "list every project's")
    .option("--limit <count>", `at most this many (default: ${SCREENFUL} on a terminal, else all)`, wholeNumber);
  act(list, listSessions);

  const show = command
    .command("show")
    .description("show a session's digest and turns")
    .argument("<id>", "a session's id, or its start");
  act(show, async (shell, id: string) => {
    const shown = await shell.call("session.show", { id });
    shell.print(shown, () => describeWhole(shown, localTimeZone()));
  });

  const forget = command
    .command("forget")
    .description("forget all that came from a session")
    .argument("<id>", "a session's id, or its start")
    .option("--purge", "destroy the text, in the snapshots too; this cannot be undone")
    .option("--wait", "with --purge: return only once the disk is cleared, in a large store too")
    .option("--dry-run", "show what would go, and change nothing")
    .option("--yes", "do not ask first");
  act(forget, forgetSession);
}

async function listSessions(shell: Shell, options: ListOptions): Promise<void> {
  const { branch, client, query, allProjects } = options;
  const limit = options.limit ?? (isTerminal(1) && !shell.json ? SCREENFUL : undefined);
  const file = options.file && existsSync(options.file) ? resolve(options.file) : options.file;
  const listed = await shell.call("session.list", {
    ...filterOf(options),
    branch,
    file,
    client,
    query,
    limit,
    all_projects: allProjects,
  });
  const { sessions, total } = listed;
  shell.print(listed, () => sessions.map((session) => describe(session, localTimeZone())).join("\n\n"));
  if (shell.json) return;
  if (sessions.length < total)
    shell.note(`These are ${sessions.length} of ${plural(total, "session")}. --limit shows more.`);
  else if (total === 0 && isTerminal(2))
    shell.note("No sessions here. `memory setup` captures them, and --all-projects looks further.");
}

async function forgetSession(shell: Shell, id: string, { purge, wait, dryRun, yes }: ForgetOptions): Promise<void> {
  if (purge && !dryRun && !yes) {
    const { session, forgotten } = await shell.call("session.forget", { id, purge, dry_run: true });
    await shell.confirm(
      `Destroy the ${plural(forgotten, "memory", "memories")} of session ${printable(session)} for good?`,
    );
  }
  const result = await shell.call("session.forget", { id, purge, wait, dry_run: dryRun });
  const undo = commandLine(["memory", "restore", "--thread", result.session]);
  shell.print(result, () => describeForgotten(result, purge === true, printable(undo)));
}

function indented(text: string): string {
  return text
    .split("\n")
    .map((line) => `  ${printable(line)}`)
    .join("\n");
}

function describe(
  { id, digest, last_active_at, project, branch, client, scripted, state }: SessionView,
  timeZone: string,
): string {
  const facts = [
    zonedTime(last_active_at, timeZone),
    project,
    branch,
    client,
    scripted && "scripted",
    state !== "active" && state,
  ];
  const body = digest
    ?.split("\n")
    .filter((line) => line !== `Branch: ${branch}`)
    .join("\n");
  return [
    `${bold(cyan(printable(id)))}  ${dim(printable(facts.filter(Boolean).join(" · ")))}`,
    ...(body ? [indented(body)] : []),
  ].join("\n");
}

function describeWhole(session: ShownSession, timeZone: string): string {
  const entry = ({ id, kind, speaker, created_at, content }: MessageView): string =>
    `${bold(printable(speaker ?? kind))} ${dim(`#${id} · ${zonedTime(created_at, timeZone)}`)}\n${indented(content)}`;
  const messages = session.turns.flatMap(({ request, replies }) => [...(request ? [request] : []), ...replies]);
  const told = session.told.map(({ memory, event, why }) => `#${memory.id} at ${event}: ${why}`);
  return [
    describe(session, timeZone),
    ...[...messages, ...session.lessons].map(entry),
    ...(told.length > 0 ? [`${bold("The hooks told it")}\n${indented(told.join("\n"))}`] : []),
  ].join("\n\n");
}
