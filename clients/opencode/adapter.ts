import { homedir } from "node:os";
import { join } from "node:path";
import { xdgConfigFolder } from "../../platform/app-folders.ts";
import type { Adapter, ServerFile } from "../adapter.ts";
import { textIn } from "../fields.ts";
import { firstPresent } from "../files.ts";
import { saidAt } from "../hooks/common-dialect.ts";
import { isTable, valueAt } from "../setup/formats/format.ts";
import { pluginFor } from "./plugin.ts";
import { eventsOfTool, typedText } from "./tools.ts";

export const openCode: Adapter = {
  id: "opencode",
  title: "OpenCode",
  files() {
    const folder = join(xdgConfigFolder(), "opencode");
    const agents = join(folder, "AGENTS.md");
    const server: ServerFile = {
      file: firstPresent(join(folder, "opencode.jsonc"), join(folder, "opencode.json")),
      // Version 2 nests the servers, and still reads version 1's layout.
      at: (root) => (isTable(valueAt(root, ["mcp", "servers"])) ? ["mcp", "servers"] : ["mcp"]),
      joined: true,
      fields: { type: "local" },
    };
    // It reads Claude Code's instructions while it has none of its own. A new file would hide them.
    const instructions = firstPresent(agents, join(homedir(), ".claude", "CLAUDE.md"), agents);
    return { signs: [folder], program: "opencode", servers: [server], hooks: join(folder, "plugins"), instructions };
  },
  hooks: {
    events: {
      "session.created": { event: "session-start" },
      "chat.message": { event: "prompt" },
      "tool.execute.after": { event: "tool" },
      "session.idle": { event: "stop" },
      "session.compacted": { event: "pre-compact" },
    },
    scripts: { "memory.js": pluginFor },
    canNotify: false,
    // The payloads are our plugin's own.
    read: (event, payload, at) => ({
      session: textIn(payload.session_id),
      folder: textIn(payload.cwd),
      events:
        event === "tool"
          ? eventsOfTool(payload.tool_name, payload.state, payload.tool_use_id, at)
          : saidAt(
              event,
              { prompt: typedText(textIn(payload.prompt) ?? ""), reply: payload.last_assistant_message },
              at,
            ),
      subagent: textIn(payload.agent_id),
      emptied: event === "pre-compact",
    }),
    write: (_, { context = "" }) => context,
  },
  history: async () => (await import("./history.ts")).history,
};
