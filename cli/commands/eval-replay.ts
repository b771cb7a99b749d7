import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Command } from "commander";
import { ADAPTERS } from "../../clients/registry.ts";
import { readDate } from "../../core/dates.ts";
import { MemoryError } from "../../core/errors.ts";
import { momentsOf } from "../../eval/replay/moments.ts";
import { renderReplayPage } from "../../eval/replay/page.ts";
import { type PastSession, readPast } from "../../eval/replay/past.ts";
import { type ReplayReport, replay } from "../../eval/replay/replay.ts";
import { COLUMNS, headlineOf, measureRows, spanOf } from "../../eval/replay/wording.ts";
import { localTimeZone } from "../../platform/process.ts";
import { choice, examples } from "../options.ts";
import { Progress } from "../progress.ts";
import { act, type Shell } from "../shell.ts";
import { bold, printable, table } from "../terminal.ts";
import { interruption, newFolder, saveReport, scratchFolder } from "./eval-files.ts";

interface ReplayOptions {
  since?: string;
  format?: string;
  out?: string;
}

const READABLE = ADAPTERS.filter(({ history }) => history);

export function defineReplay(command: Command): void {
  command
    .argument("[path]", "a history kept elsewhere, all of which is taken as one project's; needs --format")
    .addOption(
      choice(
        "--format <client>",
        "only this client's history",
        READABLE.map(({ id }) => id),
      ),
    )
    .option("--since <date>", "only the sessions from this day on")
    .option("--out <folder>", "where to write the report (default: a new folder here)");
  examples(command, ["memory eval replay", "memory eval replay --since 2026-05-01 --json"]);
  act(command, async (shell, path: string | undefined, options: ReplayOptions) => {
    const sessions = await chosenSessions(shell, path, options);
    const folder = options.out ?? newFolder();
    // The report quotes conversations, and is likely to be written inside a repository.
    if (mkdirSync(folder, { recursive: true, mode: 0o700 })) writeFileSync(join(folder, ".gitignore"), "*\n");
    const report = await play(shell, sessions);
    saveReport(shell, folder, report, await renderReplayPage(report), () => renderReplay(report));
  });
}

async function chosenSessions(shell: Shell, path: string | undefined, options: ReplayOptions): Promise<PastSession[]> {
  const { project, now } = shell.caller;
  const adapters = READABLE.filter(({ id }) => id === (options.format ?? id));
  if (path && !options.format)
    throw new MemoryError("invalid", `Cannot tell whose history ${path} is. Name its client with --format.`);
  if (path && !existsSync(path)) throw new MemoryError("not_found", `There is no ${path}. Name a history's folder.`);
  if (!path && !project)
    throw new MemoryError("refused", "This folder is no project. Run the replay in the folder of one.");
  const since = options.since ? readDate(options.since, localTimeZone(), "start", now ?? Date.now()) : -Infinity;
  const sources = adapters.map((adapter) => ({ adapter, path: path && resolve(path) }));
  using _ = new Progress("Reading the history");
  const sessions = await readPast({ sources, project, since, onNotice: (notice) => shell.note(notice) });
  if (sessions.length > 0) return sessions;
  const where = path ?? `the history of ${adapters.map(({ title }) => title).join(", ")} for ${project?.name}`;
  throw new MemoryError(
    "not_found",
    `There is no session${options.since ? ` since ${options.since}` : ""} in ${where}. Run it in a project where you have worked with an agent, or name a history: memory eval replay PATH --format CLIENT.`,
  );
}

async function play(shell: Shell, sessions: readonly PastSession[]): Promise<ReplayReport> {
  const { ourHooks } = await import("../../eval/replay/our-hooks.ts");
  const signal = interruption();
  using scratch = scratchFolder();
  await using ours = await ourHooks(join(scratch.path, "home"), shell.settings);
  const prompts = momentsOf(sessions).filter(({ event }) => event === "prompt").length;
  using progress = new Progress("Replaying", prompts, ["prompt", "prompts"]);
  return await replay(sessions, ours.tell, () => {
    if (signal.aborted) throw new MemoryError("refused", "The replay was stopped. Nothing of it is kept.");
    progress.advance(1);
  });
}

function renderReplay(report: ReplayReport): string {
  return [
    `${bold(headlineOf(report))}\n${printable(spanOf(report))}`,
    table([["", ...COLUMNS], ...measureRows(report)]),
    [bold("Limits"), ...report.limits.map((limit) => `- ${limit}`)].join("\n"),
  ].join("\n\n");
}
