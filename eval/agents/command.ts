import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { outputOf } from "../run-process.ts";
import { type Agent, preambleOf, type Window } from "./agent.ts";

function inputOf(window: Window): string {
  return `${preambleOf(window)}\n\n${window.prompt}\n`;
}

/**
 * Any shell command that reads a prompt on stdin and prints an answer. It starts in an empty folder, and MCP_CONFIG
 * names a file with the arm's servers.
 */
export function commandAgent(command: string): Agent {
  return {
    describe: (window) => [`${command} < ${JSON.stringify(inputOf(window))}`],
    async ask(window, signal) {
      const { folder, context, wiring } = window;
      const env = { ...window.env, MCP_CONFIG: join(folder, "..", "mcp.json") };
      writeFileSync(env.MCP_CONFIG, JSON.stringify({ mcpServers: wiring.mcpServers }));
      const answer = await outputOf("The command", { command, cwd: folder, env, stdin: inputOf(window), signal });
      if (answer.trim() === "") throw new Error("The command printed nothing.");
      return { answer, saw: [context], isPartlyObserved: Object.keys(wiring.mcpServers).length > 0 };
    },
  };
}
