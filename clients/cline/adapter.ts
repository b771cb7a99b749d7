import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import type { HookEvent } from "../../core/injection/hook-events.ts";
import { commandLine, HOOK_SHELL } from "../../platform/shell.ts";
import type { Adapter, HookCall, Hooks, Payload } from "../adapter.ts";
import { objectIn, pathIn, textIn } from "../fields.ts";
import { firstPresent } from "../files.ts";
import { SCRIPT_MARK, saidAt } from "../hooks/common-dialect.ts";
import type { Launch } from "../setup/launch.ts";
import { clineFolder, dataFolder, extensionFolder, sessionsFolder, variable } from "./folders.ts";
import { eventsOfTool, typedText } from "./wording.ts";

const EVENTS: Hooks["events"] = {
  TaskStart: { event: "session-start" },
  UserPromptSubmit: { event: "prompt" },
  PostToolUse: { event: "tool" },
  TaskComplete: { event: "stop" },
};

/** A hook is a program that is named after its event. */
function scriptFor(name: string): [string, (launch: Launch) => string] {
  const line = ({ command, env }: Launch): string =>
    commandLine([...command, "hook", EVENTS[name].event, "--client", "cline"], env);
  return HOOK_SHELL === "sh"
    ? [name, (launch) => `#!/bin/sh\n# ${SCRIPT_MARK}\n${line(launch)} || true\n`]
    : [`${name}.ps1`, (launch) => `# ${SCRIPT_MARK}\n${line(launch)}\nexit 0\n`];
}

function read(event: HookEvent, payload: Payload, at: number): HookCall {
  const session = textIn(objectIn(payload.sessionContext).rootSessionId, payload.taskId);
  const name = basename(session ?? "");
  const transcript = resolve(sessionsFolder(), name, `${name}.messages.json`);
  const { toolName, parameters, result, success } = objectIn(payload.postToolUse);
  const { id, output } = objectIn(payload.tool_result);
  const talk = {
    prompt: typedText(textIn(objectIn(payload.userPromptSubmit).prompt) ?? ""),
    reply: textIn(objectIn(payload.turn).outputText, objectIn(objectIn(payload.taskComplete).taskMetadata).result),
  };
  const call = { name: toolName, input: parameters, failed: success === false || undefined, id: textIn(id), at };
  // Such an id is not the one that its history has, so the talk is left to be caught up from there.
  const isPassing = session?.startsWith("conv_");
  return {
    session,
    folder: pathIn(textIn(Array.isArray(payload.workspaceRoots) && payload.workspaceRoots[0])),
    transcript: existsSync(transcript) ? transcript : undefined,
    events: event === "tool" ? eventsOfTool(call, output ?? result) : isPassing ? [] : saidAt(event, talk, at),
    subagent: payload.parent_agent_id ? textIn(payload.agent_id) : undefined,
    unheard: event !== "tool",
  };
}

export const cline: Adapter = {
  id: "cline",
  title: "Cline",
  files() {
    const [current, older] = [dataFolder(), extensionFolder()];
    const folder = variable("DATA_DIR") || variable("DIR") ? current : firstPresent(current, older, current);
    const settings = resolve(variable("MCP_SETTINGS_PATH") ?? join(folder, "settings", "cline_mcp_settings.json"));
    // The extension and the command line both read this one. With hooks in two folders, each would run twice.
    const shared = join(homedir(), "Documents", "Cline", "Hooks");
    return {
      signs: [clineFolder(), older, folder, settings],
      program: "cline",
      servers: [{ file: settings }],
      hooks: variable("DIR") ? firstPresent(shared, join(clineFolder(), "hooks")) : shared,
    };
  },
  hooks: {
    events: EVENTS,
    scripts: Object.fromEntries(Object.keys(EVENTS).map(scriptFor)),
    startsAtTool: true,
    canNotify: false,
    read,
    write: (_, { context }) => (context ? JSON.stringify({ contextModification: context }) : ""),
  },
  history: async () => (await import("./history.ts")).history,
};
