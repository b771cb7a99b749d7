/** The part of `memory setup` that is about clients' histories: what is there now, and what they add later. */
import type { Adapter } from "../../clients/adapter.ts";
import { type Followed, followedIn, isSameHistory } from "../../clients/history/followed.ts";
import { placesOf } from "../../clients/history/history-records.ts";
import { type FoundHistory, findHistories } from "../../clients/history/survey.ts";
import { messageOf } from "../../core/errors.ts";
import type { Shell } from "../shell.ts";
import { plural, write } from "../terminal.ts";
import { runImport } from "./import.ts";

export interface OfferedHistory extends Omit<FoundHistory, "title"> {
  /** How many memories it added. Absent if it was not imported. */
  imported?: number;
  error?: string;
}

/** Those of the clients' histories that are not yet caught up from. */
export async function notYetFollowed({ settings, caller }: Shell, adapters: readonly Adapter[]): Promise<Followed[]> {
  const wanted: Followed[] = [];
  for (const { id: client, history: load } of adapters) {
    const history = await load?.();
    if (!history || history.countCommits) continue;
    const entry = { client, user: caller.user, since: caller.now ?? Date.now() };
    wanted.push(...(history.inProject ? [entry] : placesOf(history).map((place) => ({ ...entry, place }))));
  }
  const followed = followedIn(settings.home);
  return wanted.filter((each) => !followed.some((other) => isSameHistory(each, other)));
}

/** Says what there is, and imports it if `--history` or the person says so. `--yes` is no answer to this. */
export async function offerHistories(
  shell: Shell,
  adapters: readonly Adapter[],
  { history, dryRun, yes }: { history?: boolean; dryRun?: boolean; yes?: boolean },
): Promise<OfferedHistory[]> {
  const say = (line: string): void => (shell.json ? undefined : write(1, `${line}\n`));
  if (!shell.settings.capture) {
    if (history) shell.note("Capture is turned off, so no history was imported.");
    return [];
  }
  const found = await findHistories(adapters);
  const offered: OfferedHistory[] = found.map(({ title: _, ...each }) => each);
  if (found.length === 0) {
    if (history) say("No history was found.");
    return offered;
  }
  say(["", "History on this machine:", ...found.map((each) => `  ${each.title}: ${amountOf(each)}`)].join("\n"));
  if (dryRun || !(history ?? (shell.interactive && !yes && !shell.json && (await isWanted())))) {
    say("None of it was imported. `memory setup --history` does that.");
    return offered;
  }
  for (const [at, { title }] of found.entries()) {
    await importOne(shell, offered[at]);
    if (offered[at].error) shell.note(`${title}: ${offered[at].error}`);
    else say(`Imported ${plural(offered[at].imported ?? 0, "memory", "memories")} from ${title}.`);
  }
  say("Words find them now. Their meaning follows in the background; `memory status` shows how far that is.");
  return offered;
}

async function importOne(shell: Shell, offered: OfferedHistory): Promise<void> {
  try {
    const { report, remarks } = await runImport(shell, undefined, {
      format: offered.client,
      background: true,
      alone: true,
    });
    offered.imported = report.imported;
    for (const remark of shell.json ? [] : remarks) shell.note(remark);
  } catch (error) {
    offered.error = messageOf(error);
    process.exitCode = 1;
  }
}

function amountOf({ sessions, commits, bytes }: FoundHistory): string {
  if (commits > 0) return `${plural(commits, "commit")} in this repository`;
  const size = bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${Math.round(bytes / 1e6).toLocaleString("en")} MB`;
  return `${plural(sessions, "session")}, ${size}`;
}

async function isWanted(): Promise<boolean> {
  const { confirm } = await import("@clack/prompts");
  return (
    (await confirm({
      message: "Import it, with its secrets taken out?",
      initialValue: false,
      output: process.stderr,
    })) === true
  );
}
