import { commandLine, HOOK_SHELL, WITHOUT_BUN_VARIABLES } from "../../platform/shell.ts";
import type { Adapter } from "../adapter.ts";
import { DEFAULT_ADAPTER } from "../registry.ts";
import type { Launch } from "./launch.ts";

/** Seconds after which a client gives up on a hook. Ours leave long before, at their own deadlines. */
const TIMEOUT = 15;

/** The settings that make a client call our hooks. For Claude Code they also suit `claude --settings`. */
export function hookSettings(
  { command, env }: Launch,
  { id, hooks }: Adapter = DEFAULT_ADAPTER,
): { hooks: Record<string, Record<string, unknown>[]> } {
  const flags = id === DEFAULT_ADAPTER.id ? [] : ["--client", id];
  const isPiped = hooks?.isPiped && HOOK_SHELL === "powershell";
  const variables = Object.fromEntries(
    Object.entries(env).filter(([name]) => !(isPiped && name in WITHOUT_BUN_VARIABLES)),
  );
  const entries = Object.entries(hooks?.events ?? {}).map(([name, { event, matcher }]) => [
    name,
    [
      hooks?.entry({
        command: commandLine([...command, "hook", event, ...flags], variables),
        timeout: TIMEOUT,
        ...(matcher && { matcher }),
      }),
    ],
  ]);
  return { hooks: Object.fromEntries(entries) };
}
