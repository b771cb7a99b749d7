import { existsSync } from "node:fs";
import type { Command } from "commander";
import { MemoryError } from "../core/errors.ts";
import type { Caller } from "../core/model/caller.ts";
import type { ProjectChoice } from "../core/projects/catalog.ts";
import { type Call, DaemonClient } from "../daemon/client.ts";
import { resolveProject } from "../home/project.ts";
import { readSettings, type Settings } from "../home/settings.ts";
import { callerOf } from "../rpc/local-caller.ts";
import type { GlobalOptions } from "./options.ts";
import { isTerminal, printable, write } from "./terminal.ts";

/** What a command works with: its settings, the daemon, and the person or script that ran it. */
export class Shell {
  readonly settings: Settings;
  readonly caller: Caller;
  readonly client: DaemonClient;
  readonly call: Call;
  readonly json: boolean;
  /** Whether a person can be asked. */
  readonly interactive: boolean;

  constructor(settings: Settings, json: boolean) {
    this.settings = settings;
    this.json = json;
    this.interactive = isTerminal(0) && isTerminal(2);
    this.caller = {
      ...callerOf(settings, "shell"),
      attended: this.interactive,
      project: resolveProject(process.cwd()),
    };
    this.client = new DaemonClient(settings, this.caller, (notice) => this.note(`Notice: ${notice}`));
    this.call = this.client.call;
  }

  static async open(command: Command): Promise<Shell> {
    return new Shell(await settingsOf(command), command.optsWithGlobals<GlobalOptions>().json === true);
  }

  /** The command's one result: `value` under --json, else what `text` makes of it. */
  print(value: unknown, text: () => string): void {
    const output = this.json ? JSON.stringify(value) : text();
    if (output !== "") write(1, `${output}\n`);
  }

  /** A remark for the person, on stderr. */
  note(text: string): void {
    write(2, `${printable(text)}\n`);
  }

  /** Goes on only if the person agrees. Without a terminal, the error names the flag that agrees for them. */
  async confirm(question: string, flag = "--yes"): Promise<void> {
    if (!this.interactive)
      throw new MemoryError("refused", `${question} There is no terminal to ask on: pass ${flag} to go ahead.`);
    const { confirm } = await import("@clack/prompts");
    const agreed = await confirm({ message: question, initialValue: false, output: process.stderr });
    if (agreed !== true) throw new MemoryError("refused", "Nothing was changed.");
  }
}

export async function settingsOf(command: Command): Promise<Settings> {
  const { user, apiKey, envFile } = command.optsWithGlobals<GlobalOptions>();
  const fromFile = envFile === undefined ? {} : (await import("../home/env-file.ts")).readEnvFile(envFile);
  return readSettings({ user, api_key: apiKey }, { ...process.env, ...fromFile });
}

/** Makes `run` a command's action. It gets the shell, then the command's arguments and its options. */
export function act<Args extends unknown[]>(
  command: Command,
  run: (shell: Shell, ...args: Args) => Promise<void>,
): void {
  command.action(async (...args: unknown[]) => run(await Shell.open(command), ...(args as Args)));
}

/** Reads `--project`: a folder if it is written like a path and exists, and otherwise a name. */
export function projectChoiceOf(given: string): ProjectChoice {
  const isPath = /^(\.\.?$|\.{0,2}[\\/]|[a-z]:[\\/])/i.test(given);
  if (!isPath && !(/[\\/]/.test(given) && existsSync(given))) return given;
  if (!existsSync(given))
    throw new MemoryError("not_found", `There is no folder ${given}. Give a project's folder, or its name.`);
  const project = resolveProject(given);
  if (project) return project;
  throw new MemoryError(
    "refused",
    `${given} is no project: the home folder and the root never are. Give a project's folder, or its name.`,
  );
}
