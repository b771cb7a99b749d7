import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { commandLine } from "../../platform/shell.ts";
import { failureOf, runProcess } from "../run-process.ts";
import { type Agent, preambleOf, type Window } from "./agent.ts";
import { sessionIn } from "./claude-code-stream.ts";

/** Tool search is off as well, since it adds a tool of its own to the arm that has a server. */
const SWITCHES = {
  ENABLE_TOOL_SEARCH: "false",
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1",
  CLAUDE_CODE_DISABLE_CLAUDE_MDS: "1",
};

/** So that a miss is judged by what the model was really given. */
const SHOW_EVERYTHING = ["--output-format", "stream-json", "--verbose", "--include-hook-events"];

/** They lie beside the working folder, which stays empty. */
function filesOf({ folder, wiring: { hooks, mcpServers } }: Window): Record<"settings" | "servers", [string, string]> {
  return {
    settings: [join(folder, "..", "settings.json"), JSON.stringify(Object.keys(hooks).length > 0 ? { hooks } : {})],
    servers: [join(folder, "..", "mcp.json"), JSON.stringify({ mcpServers })],
  };
}

/** Claude Code with its own memory, its instruction files, the person's settings and every built-in tool off. */
export function claudeCodeAgent(program: string, model: string | undefined): Agent {
  function commandOf(window: Window): string[] {
    const { prompt, wiring } = window;
    const { settings, servers } = filesOf(window);
    const allowed = Object.keys(wiring.mcpServers).map((name) => `mcp__${name}`);
    return [
      // A leading dash would make the prompt an option.
      ...[program, "-p", prompt.replace(/^-/, " -"), ...SHOW_EVERYTHING, "--no-session-persistence"],
      ...["--setting-sources", "project", "--settings", settings[0], "--strict-mcp-config", "--mcp-config", servers[0]],
      ...["--tools", "", "--append-system-prompt", preambleOf(window)],
      ...(allowed.length > 0 ? ["--allowedTools", allowed.join(",")] : []),
      ...(wiring.withheld.length > 0 ? ["--disallowedTools", wiring.withheld.join(",")] : []),
      ...(model === undefined ? [] : ["--model", model]),
    ];
  }

  return {
    describe: (window) => [
      commandLine(commandOf(window), SWITCHES),
      ...Object.values(filesOf(window)).map(([path, text]) => `${path}: ${text}`),
    ],
    async ask(window, signal) {
      for (const [path, text] of Object.values(filesOf(window))) writeFileSync(path, text);
      const env = { ...window.env, ...SWITCHES };
      const exit = await runProcess({ command: commandOf(window), cwd: window.folder, env, signal });
      const { result: reply, given, calls } = sessionIn(exit.stdout);
      if (!reply) throw failureOf("Claude Code gave no result and", exit);
      if (reply.is_error || reply.result === undefined)
        throw new Error(`Claude Code failed: ${reply.result ?? reply.subtype}`);
      const { usage } = reply;
      return {
        answer: reply.result,
        saw: [window.context, ...given],
        calls,
        input_tokens: usage && usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens,
        output_tokens: usage?.output_tokens,
      };
    },
  };
}
