import { mkdirSync } from "node:fs";
import { resolve, sep } from "node:path";
import type { Command } from "commander";
import { userName } from "../../core/access/actor.ts";
import { codeOf, MemoryError, messageOf } from "../../core/errors.ts";
import type { ProjectChoice } from "../../core/projects/catalog.ts";
import { localTimeZone } from "../../platform/process.ts";
import type { SyncKey } from "../../sync/membership.ts";
import type { Synced } from "../../sync/operations.ts";
import { describeDevice, type SyncStatus } from "../../sync/status.ts";
import { each, examples } from "../options.ts";
import { Progress } from "../progress.ts";
import { localTime } from "../render.ts";
import { act, projectChoiceOf, type Shell } from "../shell.ts";
import { plural, printable, table } from "../terminal.ts";

interface InitOptions {
  name?: string;
  exclude?: ProjectChoice[];
}

export function defineSync(command: Command): void {
  examples(command, [
    "memory sync init ~/Dropbox/memory",
    "memory sync",
    "memory sync status",
    "memory sync exclude ~/work/secret-project",
  ]);
  act(command.command("now", { isDefault: true }).description("send and fetch now"), async (shell) => {
    report(shell, await waiting(shell.call("sync.now", {})));
  });

  const init = command
    .command("init")
    .description("start a folder, or join one; the passphrase is asked for, or is in MEMORY_SYNC_PASSPHRASE")
    .argument("<folder>", "a folder that Dropbox, iCloud, Syncthing, git or a USB stick carries")
    .option("--name <name>", "what other machines call this one (default: its host name)")
    .option("--exclude <project>", "keep a project out; may be repeated", each(projectChoiceOf));
  act(init, (shell, folder: string, options: InitOptions) => initialise(shell, resolve(folder), options));

  act(command.command("status").description("show each device, and what is wrong"), async (shell) => {
    const status = await shell.call("sync.status", {});
    shell.print(status, () => table(syncRows(status).map((row) => row.map(printable))));
  });

  const projects = { exclude: "keep a project out of sync, both ways", include: "sync a project again" };
  for (const [name, description] of Object.entries(projects)) {
    const choose = command.command(name).description(description);
    act(choose.argument("<project>", "its name or path", projectChoiceOf), (shell, project: ProjectChoice) =>
      exclude(shell, project, name === "exclude"),
    );
  }

  const remove = command.command("remove").description("take over the files of a device that will not sync again");
  act(remove.argument("<device>", "its name or id"), async (shell, device: string) => {
    report(shell, await waiting(shell.call("sync.remove", { device })), `Took over the files of ${device}.`);
  });

  act(command.command("off").description("stop syncing, and drop the key; the memories stay"), async (shell) => {
    const left = await waiting(shell.call("sync.leave", {}));
    if (left.problems.length > 0) shell.note(`The last changes may not have been sent. ${left.problems.join(" ")}`);
    shell.print(left, () =>
      left.folder === null
        ? "Sync was off already."
        : printable(`Sync is off. Your memories stay here, and in ${left.folder} for your other machines.`),
    );
  });
}

/** The lines of `memory sync status`, each with its label. */
export function syncRows({ folder, syncing, last_sync, devices, excluded, problems }: SyncStatus): string[][] {
  const last = `${last_sync ? localTime(last_sync) : "never"}${syncing ? "; syncing now" : ""}`;
  return [
    ["sync", folder ?? "off: `memory sync init FOLDER` turns it on"],
    ...(folder === null ? [] : [["last sync", last]]),
    ...devices.map((device) => ["device", describeDevice(device, localTimeZone())]),
    ...(excluded.length > 0 ? [["kept out", excluded.join(", ")]] : []),
    ...problems.map((problem) => ["problem", problem]),
  ];
}

function report(shell: Shell, synced: Synced, lead?: string): void {
  const { received, sent, problems } = synced;
  for (const problem of problems) shell.note(problem);
  const moved = `Received ${plural(received, "memory", "memories")}, sent ${plural(sent, "memory", "memories")}.`;
  const outcome = received + sent > 0 ? moved : problems.length > 0 ? "Nothing else is new." : "Up to date.";
  shell.print(synced, () => printable(lead ? `${lead} ${outcome}` : outcome));
}

async function waiting<T>(work: Promise<T>): Promise<T> {
  using _ = new Progress("Syncing");
  return await work;
}

async function exclude(shell: Shell, project: ProjectChoice, excluded: boolean): Promise<void> {
  const result = await waiting(shell.call("sync.exclude", { project, excluded }));
  const holders = result.devices.filter((device) => excluded && !device.current && device.holds_excluded);
  for (const problem of result.problems) shell.note(problem);
  if (holders.length > 0) {
    const names = holders.map(({ name, id }) => name ?? id).join(", ");
    shell.note(
      `The files of ${names} hold a project that is kept out here. Exclude it there too, to clear the folder.`,
    );
  }
  shell.print(result, () => printable(`${result.project} is ${excluded ? "kept out of sync" : "synced"}.`));
}

async function initialise(shell: Shell, path: string, { name, exclude = [] }: InitOptions): Promise<void> {
  if (`${path}${sep}`.startsWith(`${shell.settings.home}${sep}`)) {
    throw new MemoryError("refused", `Cannot sync through ${path}: it is in the home. Give a folder that is carried.`);
  }
  // Whoever may not sync, or names no project, learns it before a key is made.
  await shell.call("sync.status", {});
  for (const project of exclude) await shell.call("sync.exclude", { project });
  const { keys, isNew } = await keysOf(shell, path);
  const synced = await waiting(shell.call("sync.join", { folder: path, keys, name }));
  const lead = isNew
    ? `Started ${path}. Once it has reached another machine, run \`memory sync init\` on it there.`
    : `Joined ${path}.`;
  report(shell, synced, lead);
}

async function keysOf(shell: Shell, path: string): Promise<{ keys: SyncKey[]; isNew: boolean }> {
  const [{ SyncFolder }, { readMembership }, { openKeys, startFolder }] = await Promise.all([
    import("../../sync/folder.ts"),
    import("../../sync/membership.ts"),
    import("../../sync/passphrase.ts"),
  ]);
  createFolder(path);
  const folder = new SyncFolder(path);
  const { keys, devices } = await folder.top();
  if (keys.length > 0) return { keys: await openKeys(folder, keys, await passphraseOf(shell, false)), isNew: false };
  const before = readMembership(shell.settings.home, userName(shell.caller.user));
  const known = before.folder === path ? before.keys[0] : undefined;
  if (devices.length > 0 && !known) {
    throw new MemoryError(
      "storage",
      `Cannot join ${path}: its key has not arrived. Wait for the carrier. If the key is lost, run \`memory sync init\` on a machine that has joined.`,
    );
  }
  return { keys: [await startFolder(folder, await passphraseOf(shell, true), known)], isNew: true };
}

/** Not its parents too: where they are missing, a disk is not mounted. */
function createFolder(path: string): void {
  try {
    mkdirSync(path);
  } catch (error) {
    if (codeOf(error) === "EEXIST") return;
    const cause = codeOf(error) === "ENOENT" ? "the folder above it is missing" : messageOf(error);
    throw new MemoryError("storage", `Cannot create ${path}: ${cause}. Mount its disk, or give another folder.`);
  }
}

async function passphraseOf({ interactive }: Shell, isNew: boolean): Promise<string> {
  const given = process.env.MEMORY_SYNC_PASSPHRASE;
  if (given) return given;
  if (!interactive) {
    throw new MemoryError(
      "invalid",
      "Cannot sync without a passphrase, and there is no terminal to ask on: set MEMORY_SYNC_PASSPHRASE.",
    );
  }
  const { password } = await import("@clack/prompts");
  async function ask(message: string, validate: (typed: string | undefined) => string | undefined): Promise<string> {
    const typed = await password({ message, validate, clearOnError: true, output: process.stderr });
    if (typeof typed === "string") return typed;
    throw new MemoryError("refused", "Sync was not turned on.");
  }
  const question = isNew ? "Choose a long passphrase. Each machine needs it once to join" : "The folder's passphrase";
  const passphrase = await ask(question, (typed) => (typed ? undefined : "It cannot be empty."));
  if (isNew) await ask("The same again", (typed) => (typed === passphrase ? undefined : "The two differ."));
  return passphrase;
}
