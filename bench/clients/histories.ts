/** Writes one made-up session as each client would keep it, boilerplate included. Turns are written as they come. */
import { Database } from "bun:sqlite";
import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";

export interface Turn {
  readonly prompt: string;
  /** Each with its output and its exit status. */
  readonly commands: readonly (readonly [string, string, number])[];
  /** Relative to the project. */
  readonly edited: string;
  readonly reply: string;
}

export interface MadeSession {
  readonly home: string;
  readonly cwd: string;
  readonly id: string;
  readonly at: number;
  readonly turns: Iterable<Turn>;
}

const NARRATION = "Let me check that first.";
const iso = (at: number): string => new Date(at).toISOString();
const json = JSON.stringify;

function add(file: string, ...lines: unknown[]): string {
  mkdirSync(dirname(file), { recursive: true });
  appendFileSync(file, lines.map((line) => `${typeof line === "string" ? line : json(line)}\n`).join(""));
  return file;
}

function database(file: string, schema: string): Database {
  mkdirSync(dirname(file), { recursive: true });
  const made = new Database(file, { create: true });
  made.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; ${schema}`);
  return made;
}

function codex({ home, cwd, id, at, turns }: MadeSession): string {
  const file = join(home, ".codex/sessions/2026/03/01", `rollout-2026-03-01T10-00-00-${id}.jsonl`);
  const line = (type: string, payload: object): string => add(file, { timestamp: iso(at++), type, payload });
  const message = (role: string, text: string): string =>
    line("response_item", {
      type: "message",
      role,
      content: [{ type: role === "assistant" ? "output_text" : "input_text", text }],
    });
  line("session_meta", { id, cwd, source: "vscode" });
  message("developer", "<permissions instructions>None</permissions instructions>");
  message("user", `# AGENTS.md instructions for ${cwd}\n\nBe brief.`);
  for (const { prompt, commands, edited, reply } of turns) {
    const typed = `# Context from my IDE setup:\n\n## Active file: a.ts\n\n## My request for Codex:\n${prompt}`;
    message("user", typed);
    line("event_msg", { type: "user_message", message: typed });
    message("assistant", NARRATION);
    for (const [cmd, output, exit] of commands) {
      const call_id = crypto.randomUUID();
      line("response_item", { type: "function_call", name: "exec_command", arguments: json({ cmd }), call_id });
      line("response_item", {
        type: "function_call_output",
        call_id,
        output: `Process exited with code ${exit}\nOutput:\n${output}`,
      });
    }
    const input = `*** Begin Patch\n*** Update File: ${edited}\n*** End Patch`;
    line("response_item", { type: "custom_tool_call", name: "apply_patch", input, call_id: "patch" });
    line("response_item", {
      type: "custom_tool_call_output",
      call_id: "patch",
      output: "Exit code: 0\nOutput:\nSuccess.",
    });
    line("event_msg", { type: "agent_message", message: reply });
    message("assistant", reply);
  }
  return file;
}

function gemini({ home, cwd, id, at, turns }: MadeSession): string {
  const folder = join(home, ".gemini/tmp", id);
  add(join(folder, ".project_root"), cwd);
  const file = add(join(folder, "chats", `session-2026-03-01T10-00-${id.slice(0, 8)}.jsonl`), {
    sessionId: id,
    projectHash: "0",
    kind: "main",
  });
  const message = (type: string, content: unknown): object => ({
    id: crypto.randomUUID(),
    timestamp: iso(at++),
    type,
    content,
  });
  const call = (name: string, args: object, output: string): object => ({
    ...{ id: crypto.randomUUID(), name, args, status: "success" },
    result: [{ functionResponse: { response: { output } } }],
  });
  add(file, message("user", [{ text: "<session_context>This is the Gemini CLI.</session_context>" }]));
  for (const { prompt, commands, edited, reply } of turns) {
    add(
      file,
      message("user", [{ text: prompt }, { text: "\n--- Content from referenced files ---" }, { text: "BODY" }]),
    );
    const calling = message("gemini", NARRATION);
    const toolCalls = [
      ...commands.map(([command, output, exit]) =>
        call("run_shell_command", { command }, `Output: ${output}${exit ? `\nExit Code: ${exit}` : ""}`),
      ),
      call("replace", { file_path: edited }, "Done"),
    ];
    add(file, calling, { $set: { lastUpdated: iso(at) } }, { ...calling, toolCalls }, message("gemini", reply));
  }
  return file;
}

function copilot({ home, cwd, id, at, turns }: MadeSession): string {
  const file = join(home, ".copilot/session-state", id, "events.jsonl");
  const event = (type: string, data: object): string =>
    add(file, { type, data, id: crypto.randomUUID(), timestamp: iso(at++) });
  const call = (toolName: string, given: object, content: string): void => {
    event("tool.execution_start", { toolCallId: "call", toolName, arguments: given });
    event("tool.execution_complete", { toolCallId: "call", success: true, result: { content } });
  };
  event("session.start", { sessionId: id, version: 1, context: { cwd } });
  for (const { prompt, commands, edited, reply } of turns) {
    event("user.message", { content: prompt, transformedContent: `<current_datetime/>\n\n${prompt}` });
    event("user.message", { content: "How to read PDF files", source: "skill-pdf" });
    event("assistant.message", { content: NARRATION });
    for (const [command, output, exit] of commands)
      call("bash", { command }, `${output}\n<shellId: 0 completed with exit code ${exit}>`);
    call("edit", { path: join(cwd, edited) }, "Updated");
    event("assistant.message", { content: reply });
  }
  return file;
}

function vsCode({ home, cwd, id, at, turns }: MadeSession): string {
  const folder = join(home, ".config/Code/User/workspaceStorage", id);
  add(join(folder, "workspace.json"), { folder: Bun.pathToFileURL(cwd).href });
  const file = add(join(folder, "chatSessions", `${id}.jsonl`), {
    kind: 0,
    v: { version: 3, sessionId: id, requests: [] },
  });
  let count = 0;
  for (const { prompt, commands, edited, reply } of turns) {
    const k = ["requests", count++, "response"];
    const ran = commands.map(([original, text, exitCode]) => ({
      kind: "toolInvocationSerialized",
      toolSpecificData: {
        commandLine: { original },
        terminalCommandOutput: { text },
        terminalCommandState: { exitCode },
      },
    }));
    const edit = [{ value: "\n```\n" }, { kind: "textEditGroup", uri: { path: join(cwd, edited) } }];
    add(
      file,
      {
        kind: 2,
        k: ["requests"],
        v: [{ requestId: crypto.randomUUID(), timestamp: at + 10 * count, message: { text: prompt } }],
      },
      { kind: 2, k, v: [{ kind: "thinking", value: "Hm." }, { value: NARRATION }, { value: "Half a" }] },
      { kind: 2, k, i: 2, v: [...ran, ...edit, { value: reply }] },
    );
  }
  return file;
}

function cursorEditor({ home, cwd, id, at, turns }: MadeSession): string {
  const file = join(home, ".config/Cursor/User/globalStorage/state.vscdb");
  using made = database(file, "CREATE TABLE IF NOT EXISTS cursorDiskKV (key TEXT UNIQUE, value BLOB)");
  const put = (key: string, value: object): unknown =>
    made.run("INSERT INTO cursorDiskKV VALUES (?, ?)", [key, json(value)]);
  const order: object[] = [];
  const bubble = (type: number, fields: object): void => {
    const bubbleId = crypto.randomUUID();
    order.push({ bubbleId, type });
    put(`bubbleId:${id}:${bubbleId}`, { type, createdAt: iso(at++), ...fields });
  };
  const call = (name: string, params: object, result: object): void =>
    bubble(2, { toolFormerData: { name, params: json(params), result: json(result), status: "completed" } });
  for (const { prompt, commands, edited, reply } of turns) {
    bubble(1, { text: prompt });
    bubble(2, { text: NARRATION });
    for (const [command, output, exitCode] of commands)
      call("run_terminal_command_v2", { command }, { output, exitCode });
    call("edit_file_v2", { relativeWorkspacePath: edited }, {});
    bubble(2, { text: reply });
  }
  put(`composerData:${id}`, { fullConversationHeadersOnly: order, workspaceIdentifier: { uri: { fsPath: cwd } } });
  return file;
}

function cursorAgent({ home, cwd, id, at, turns }: MadeSession): string {
  const file = join(home, ".cursor/chats/0", id, "store.db");
  using made = database(file, "CREATE TABLE blobs (id TEXT, data BLOB); CREATE TABLE meta (key TEXT, value TEXT)");
  made.run("INSERT INTO meta VALUES ('0', ?)", [Buffer.from(json({ agentId: id, createdAt: at })).toString("hex")]);
  const put = (role: string, content: unknown): unknown =>
    made.run("INSERT INTO blobs VALUES ('', ?), ('', x'0a20ff')", [Buffer.from(json({ role, content }))]);
  const call = (toolName: string, args: object, result: string): void => {
    put("assistant", [NARRATION, { type: "tool-call", toolCallId: "call", toolName, args }]);
    put("tool", [{ type: "tool-result", toolCallId: "call", toolName, result }]);
  };
  put("user", `<user_info>\nWorkspace Path: ${cwd}\n</user_info>`);
  for (const { prompt, commands, edited, reply } of turns) {
    put("user", [{ type: "text", text: `<user_query>\n${prompt}\n</user_query>` }]);
    for (const [command, output, exit] of commands)
      call("Shell", { command }, `Exit code: ${exit}\n\nCommand output:\n\n\`\`\`\n${output}\n\`\`\``);
    call("StrReplace", { path: join(cwd, edited) }, "Updated");
    put("assistant", [{ type: "text", text: reply }]);
  }
  return file;
}

function cursorTranscript({ home, cwd, id, turns }: MadeSession): string {
  const file = join(
    home,
    ".cursor/projects",
    cwd.slice(1).replace(/\W+/g, "-"),
    "agent-transcripts",
    id,
    `${id}.jsonl`,
  );
  const put = (role: string, text: string, ...more: object[]): string =>
    add(file, { role, message: { content: [{ type: "text", text }, ...more] } });
  for (const { prompt, edited, reply } of turns) {
    put("user", `<user_query>\n${prompt}\n</user_query>`);
    put("assistant", `${NARRATION}\n\n[REDACTED]`, { type: "tool_use", name: "Write", input: { path: edited } });
    put("assistant", `${reply}\n\n[REDACTED]`);
  }
  return file;
}

function openCode({ home, cwd, id, at, turns }: MadeSession): string {
  const file = join(home, ".local/share/opencode/opencode.db");
  using made = database(
    file,
    `CREATE TABLE IF NOT EXISTS session (id, parent_id, directory, time_created, time_updated);
     CREATE TABLE IF NOT EXISTS message (id PRIMARY KEY, session_id, time_created, data);
     CREATE TABLE IF NOT EXISTS part (id, message_id, data); CREATE INDEX IF NOT EXISTS parts ON part (message_id, id)`,
  );
  made.run("INSERT INTO session VALUES (?, NULL, ?, ?, ?)", [id, cwd, at, at]);
  const put = (role: string, ...parts: object[]): void => {
    const message = crypto.randomUUID();
    made.run("INSERT INTO message VALUES (?, ?, ?, ?)", [message, id, at, json({ role, time: { created: at++ } })]);
    for (const [index, part] of parts.entries())
      made.run("INSERT INTO part VALUES (?, ?, ?)", [index, message, json(part)]);
  };
  const text = (words: string): object => ({ type: "text", text: words });
  const call = (tool: string, input: object, output: string, exit?: number): object => ({
    type: "tool",
    tool,
    state: { status: "completed", input, output, metadata: { exit } },
  });
  for (const { prompt, commands, edited, reply } of turns) {
    put("user", text(prompt), { ...text("Called the Read tool"), synthetic: true });
    const ran = commands.map(([command, output, exit]) => call("bash", { command }, output, exit));
    put(
      "assistant",
      { type: "step-start" },
      text(NARRATION),
      ...ran,
      call("edit", { filePath: join(cwd, edited) }, ""),
    );
    put("assistant", text(reply));
  }
  return file;
}

function cline({ home, cwd, id, at, turns }: MadeSession): string {
  const folder = join(home, ".cline/data/sessions", id);
  add(join(folder, `${id}.json`), { cwd });
  const file = add(
    join(folder, `${id}.messages.json`),
    "{",
    `  "version": 1, "agent": "lead", "sessionId": "${id}",`,
    '  "messages": [',
  );
  const put = (role: string, ...content: object[]): string =>
    add(file, `    ${json({ id: crypto.randomUUID(), role, content, ts: at++ })},`);
  const call = (name: string, input: object, content: unknown): void => {
    put("assistant", { type: "text", text: NARRATION }, { type: "tool_use", id: "call", name, input });
    put("user", { type: "tool_result", tool_use_id: "call", content });
  };
  for (const { prompt, commands, edited, reply } of turns) {
    put("user", {
      type: "text",
      text: `<user_input mode="act"><mode_notice>Act now</mode_notice>${prompt}</user_input>`,
    });
    call(
      "run_commands",
      {},
      commands.map(([query, result, exit]) => ({ query, result, success: exit === 0 })),
    );
    call("editor", { path: join(cwd, edited) }, json({ success: true }));
    put("assistant", { type: "text", text: reply });
  }
  return add(file, `    ${json({ role: "user", content: "[TASK RESUMPTION] Go on" })}`, "  ]", "}");
}

function olderCline({ home, cwd, id, turns }: MadeSession): string {
  const folder = join(home, ".config/Code/User/globalStorage/saoudrizwan.claude-dev/tasks", id);
  const details = `<environment_details>\n# Current Working Directory (${cwd}) Files\n</environment_details>`;
  const message = (role: string, ...texts: string[]): object => ({
    role,
    content: texts.map((text) => ({ type: "text", text })),
  });
  const messages = [...turns].flatMap(({ prompt, commands, edited, reply }, index) => [
    index === 0
      ? message("user", `<task>\n${prompt}\n</task>`, details)
      : message(
          "user",
          "[attempt_completion] Result:",
          `The user has provided feedback.\n<feedback>\n${prompt}\n</feedback>`,
          details,
        ),
    ...commands.flatMap(([command, output, exit]) => [
      message(
        "assistant",
        `<thinking>Hm.</thinking>\n${NARRATION}\n\n<execute_command>\n<command>${command}</command>\n</execute_command>`,
      ),
      message(
        "user",
        `[execute_command for '${command}'] Result:`,
        `${exit ? `Command failed with exit code ${exit}.` : "Command executed."}\nOutput:\n${output}`,
        details,
      ),
    ]),
    message("assistant", `<write_to_file>\n<path>${edited}</path>\n<content>BODY</content>\n</write_to_file>`),
    message("user", `[write_to_file for '${edited}'] Result:\nSaved. <task>BODY</task>`, details),
    message("assistant", `<attempt_completion>\n<result>\n${reply}\n</result>\n</attempt_completion>`),
  ]);
  return add(join(folder, "api_conversation_history.json"), messages);
}

function aider({ cwd, at, turns }: MadeSession): string {
  const local = iso(at - new Date(at).getTimezoneOffset() * 60_000);
  const file = add(
    join(cwd, ".aider.chat.history.md"),
    `\n# aider chat started at ${local.slice(0, 10)} ${local.slice(11, 19)}\n`,
    "> Aider v0.86.2  ",
  );
  for (const { prompt, commands, edited, reply } of turns) {
    const ran = commands.map(([command, output]) => `#### /run ${command}  \n> ${output}  \n`);
    const edit = `${edited}\n\`\`\`\n<<<<<<< SEARCH\nBODY\n=======\n>>>>>>> REPLACE\n\`\`\``;
    add(
      file,
      "",
      ...ran,
      `#### ${prompt}  \n\n${edit}\n\n${reply}\n\n> Tokens: 2k sent.  \n> Applied edit to ${edited}  `,
    );
  }
  return file;
}

function specStory({ cwd, id, at, turns }: MadeSession): string {
  const time = `${iso(at).slice(0, 19).replace("T", " ")}Z`;
  const file = add(
    join(cwd, ".specstory/history", `${id}.md`),
    "<!-- Generated by SpecStory, Markdown v2.1.0 -->\n",
    `<!-- Claude Code Session ${id} (${time}) -->\n`,
  );
  const put = (role: string, text: string): string => add(file, `_**${role} (${time})**_\n\n${text}\n`);
  const call = (type: string, name: string, body: string): string =>
    put(
      "Agent",
      `<tool-use data-tool-type="${type}" data-tool-name="${name}"><details>\n<summary>Tool use: **${name}**</summary>\n${body}\n</details></tool-use>`,
    );
  for (const { prompt, commands, edited, reply } of turns) {
    put("User", `<ide_opened_file>a.ts</ide_opened_file>\n${prompt}\n\n---`);
    put("Agent", `<think><details><summary>Thought Process</summary>\nHm.\n</details></think>\n\n${NARRATION}`);
    for (const [command, output, exit] of commands)
      call(
        "shell",
        "Bash",
        `Run it\n\n\`${command}\`\n\n\`\`\`text\n${exit ? `Exit code ${exit}\n` : ""}${output}\n\`\`\``,
      );
    call("write", "Edit", `\`./${edited}\``);
    put("Agent - sidechain", "A subagent found the cause in the payment module.");
    put("Agent", `${reply}\n\n---`);
  }
  return file;
}

/** By `--format`, and after a space which of that client's stores it is. Each returns the file that it wrote. */
export const HISTORIES: Record<string, (session: MadeSession) => string> = {
  codex,
  "gemini-cli": gemini,
  copilot,
  vscode: vsCode,
  "cursor editor": cursorEditor,
  "cursor agent": cursorAgent,
  "cursor transcript": cursorTranscript,
  opencode: openCode,
  cline,
  "cline older": olderCline,
  aider,
  specstory: specStory,
};
