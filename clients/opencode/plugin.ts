/** OpenCode runs no commands as hooks, but loads JavaScript. This is the file that passes its events on to `memory hook`. */
import { SCRIPT_MARK } from "../hooks/common-dialect.ts";
import type { Launch } from "../setup/launch.ts";
import { TOOLS } from "./tools.ts";

export function pluginFor({ command, env }: Launch): string {
  return `// ${SCRIPT_MARK}
import { execFile, spawnSync } from "node:child_process";

const [program, ...words] = ${JSON.stringify(command)};
const options = { env: { ...process.env, ...${JSON.stringify(env)} }, timeout: 15000, windowsHide: true };
const TOOLS = /^(${TOOLS.command}|${TOOLS.read}|${TOOLS.edit}|${TOOLS.tasks})$/;
${PLUGIN}`;
}

const PLUGIN = `const argsFor = (event) => [...words, "hook", event, "--client", "opencode"];

// A fault of ours must never stop a prompt or a tool.
const safely = (handler) => async (...given) => {
  try {
    await handler(...given);
  } catch {}
};

function bridge(cwd, parentOf) {
  const sessions = new Map();
  const hook = (event, { ids }, fields) =>
    new Promise((resolve) => {
      const child = execFile(program, argsFor(event), options, (error, stdout) => resolve(error ? "" : stdout));
      child.stdin.on("error", () => {}).end(JSON.stringify({ cwd, ...ids, ...fields }));
    });
  return {
    async prompt(id, prompt) {
      const told = [];
      if (!sessions.has(id)) {
        const parent = await parentOf(id).catch(() => undefined);
        sessions.set(id, { ids: parent ? { session_id: parent, agent_id: id } : { session_id: id } });
        told.push(await hook(parent ? "subagent-start" : "session-start", sessions.get(id)));
      }
      const session = sessions.get(id);
      session.reply = "";
      if (!session.ids.agent_id) told.push(await hook("prompt", session, { prompt }));
      return told.filter(Boolean).join("\\n");
    },
    tool: async (id, name, callId, state) =>
      sessions.has(id) && TOOLS.test(name) ? hook("tool", sessions.get(id), { tool_name: name, tool_use_id: callId, state }) : "",
    said(id, text) {
      if (sessions.has(id)) sessions.get(id).reply = text;
    },
    compacted: (id) => sessions.has(id) && hook("pre-compact", sessions.get(id)),
    // \`opencode run\` exits without waiting for this event, so it is passed on before anything else can happen.
    stop(id) {
      const session = sessions.get(id);
      if (!session || session.ids.agent_id) return;
      const input = JSON.stringify({ cwd, ...session.ids, last_assistant_message: session.reply });
      spawnSync(program, argsFor("stop"), { ...options, input });
    },
  };
}

export default {
  id: "memory",

  // Version 1.
  async server({ client, directory }) {
    const memory = bridge(directory, async (id) => (await client.session.get({ path: { id } })).data.parentID);
    return {
      "chat.message": safely(async ({ sessionID }, { message, parts }) => {
        const typed = parts.filter((part) => part.type === "text" && !part.synthetic && !part.ignored);
        const text = await memory.prompt(sessionID, typed.map((part) => part.text).join("\\n"));
        if (text) parts.push({ id: parts.at(-1).id + "m", sessionID, messageID: message.id, type: "text", text, synthetic: true });
      }),
      "tool.execute.after": safely(async ({ sessionID, tool, callID, args }, result) => {
        const state = { status: "completed", input: args, output: result.output, metadata: { exit: result.metadata?.exit } };
        const text = await memory.tool(sessionID, tool, callID, state);
        if (text) result.output += "\\n\\n" + text;
      }),
      "experimental.text.complete": safely(({ sessionID }, { text }) => memory.said(sessionID, text)),
      event: safely(({ event: { type, properties } }) => {
        if (type === "session.idle") memory.stop(properties.sessionID);
        if (type === "session.compacted") return memory.compacted(properties.sessionID);
      }),
    };
  },

  // Version 2. The last releases of version 1 call it too, with no sessions.
  async setup({ session, tool, event, location }) {
    if (!session) return;
    const memory = bridge(location.directory, async (sessionID) => (await session.get({ sessionID })).parentID);
    // What is told is kept beside the prompt, where the person does not see it, and joins each request from there.
    await session.hook("prompt", safely(async (asked) => {
      const text = await memory.prompt(asked.sessionID, asked.prompt.text);
      if (text) asked.metadata = { ...asked.metadata, memory: text };
    }));
    await session.hook("context", safely((request) => {
      request.messages = request.messages.map((message) =>
        message.metadata?.memory ? { ...message, content: [...message.content, { type: "text", text: message.metadata.memory }] } : message,
      );
    }));
    await tool.hook("execute.after", safely(async (call) => {
      const { content, metadata } = call.result;
      const state = { status: call.status, input: call.input, content, metadata: { exit: metadata?.exit } };
      const text = await memory.tool(call.sessionID, call.tool, call.id, state);
      if (text) call.result = { ...call.result, content: [...content, { type: "text", text }] };
    }));
    safely(async () => {
      for await (const { type, data } of event.subscribe()) {
        if (type === "session.text.ended") memory.said(data.sessionID, data.text);
        if (/^session\\.execution\\.(succeeded|failed|interrupted)$/.test(type)) memory.stop(data.sessionID);
        if (type === "session.compaction.ended") await memory.compacted(data.sessionID);
      }
    })();
  },
};
`;
