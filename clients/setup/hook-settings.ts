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
  shell = HOOK_SHELL,
): { hooks: Record<string, Record<string, unknown>[]> } {
  const flags = id === DEFAULT_ADAPTER.id ? [] : ["--client", hooks?.sharedWith ?? id];
  const isPiped = hooks?.isPiped && shell === "powershell";
  const settings = Object.entries(env).filter(([name]) => isPiped && !(name in WITHOUT_BUN_VARIABLES));
  const options = [...flags, ...settings.flatMap(([name, value]) => ["--env", `${name}=${value}`])];
  const ending = !hooks?.failsClosed ? "" : shell === "sh" ? " || true" : "; exit 0";
  const entries = Object.entries(hooks?.events ?? {}).map(([name, { event, matcher }]) => {
    const line = commandLine([...command, "hook", event, ...options], isPiped ? {} : env, shell) + ending;
    return [name, [hooks?.entry?.({ command: line, timeout: TIMEOUT, ...(matcher && { matcher }) })]];
  });
  return { hooks: Object.fromEntries(entries) };
}
