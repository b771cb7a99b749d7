import { readFile } from "node:fs";
import type { Command } from "commander";
import { objectIn } from "../../clients/fields.ts";
import type { Hooked } from "../../clients/hooks/handle.ts";
import { handleHook, listsHook } from "../../clients/hooks/handle.ts";
import { ADAPTERS, DEFAULT_ADAPTER } from "../../clients/registry.ts";
import { messageOf } from "../../core/errors.ts";
import { HOOK_EVENTS, type HookEvent } from "../../core/injection/hook-events.ts";
import { readSettings } from "../../home/settings.ts";
import { printable, write } from "../terminal.ts";

/**
 * In milliseconds from the process's start. Where a model is waiting for context, there is time for a cold daemon to
 * start. The others have already left their work in the inbox, and Claude Code gives session-end 1.5 s in all.
 */
const DEADLINES: Record<HookEvent, number> = {
  "session-start": 3000,
  prompt: 3000,
  tool: 500,
  "tool-failure": 1000,
  "subagent-start": 2000,
  stop: 1000,
  "session-end": 700,
  "pre-compact": 1000,
  "post-compact": 1000,
};

const HOOKED = ADAPTERS.filter((adapter): adapter is Hooked["adapter"] => adapter.hooks !== undefined);
const HOOK_CLIENTS = HOOKED.map(({ id }) => id);

const USAGE = `give one of the events ${HOOK_EVENTS.join(", ")}, and optionally --client with one of ${HOOK_CLIENTS.join(", ")}`;

/** `process.stdin` takes longer to set up than the rest of a hook, and a blocking read would outlast the deadline. */
function readStdin(): Promise<string> {
  return new Promise((resolve, reject) =>
    readFile(0, "utf8", (error, text) => (error ? reject(error) : resolve(text))),
  );
}

async function answer(args: readonly string[]): Promise<string> {
  const event = HOOK_EVENTS.find((each) => args.includes(each));
  const option = (name: string): string | undefined => (args.includes(name) ? args[args.indexOf(name) + 1] : undefined);
  const named = HOOKED.find(({ id }) => id === (option("--client") ?? DEFAULT_ADAPTER.id));
  if (!event || !named) throw new Error(USAGE);
  const allowed = Number(process.env.MEMORY_HOOK_DEADLINE_MS) || DEADLINES[event];
  setTimeout(() => process.exit(0), allowed - performance.now());
  const payload = objectIn(JSON.parse((await readStdin()).trim()));
  const adapter = HOOKED.find(({ hooks }) => hooks.claims?.(payload)) ?? named;
  // A client that runs another's hooks besides its own would otherwise run ours twice.
  if (adapter !== named && adapter.hooks.sharedWith !== named.id && listsHook(adapter, event)) return "";
  for (const setting of args.filter((_, at) => args[at - 1] === "--env")) {
    const [, name, value] = /^(MEMORY_\w+)=(.*)/s.exec(setting) ?? [];
    if (name) process.env[name] = value;
  }
  const settings = await readSettings({ user: option("--user"), api_key: option("--api-key") });
  return handleHook(settings, { adapter, event, payload, deadline: performance.timeOrigin + allowed });
}

/** Whatever happens, this exits 0 by its deadline: any other status can block the client's prompt. */
export async function runHook(args: readonly string[]): Promise<void> {
  try {
    write(1, await answer(args));
  } catch (error) {
    write(2, `memory hook did nothing: ${printable(messageOf(error))}\n`);
  } finally {
    process.exit(0);
  }
}

export function defineHook(command: Command): void {
  command
    .argument("[event]", HOOK_EVENTS.join(", "))
    .option("--client <name>", `whose JSON is on stdin: ${HOOK_CLIENTS.join(", ")}`, DEFAULT_ADAPTER.id)
    .option("--env <name=value>", "a MEMORY_ variable, where the client's shell cannot set one")
    .allowUnknownOption()
    .allowExcessArguments()
    .addHelpText("after", '\nExamples:\n  echo \'{"session_id": "s1", "prompt": "which port?"}\' | memory hook prompt')
    .action(() => runHook(process.argv.slice(2)));
}
