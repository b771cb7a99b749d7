import { Database } from "bun:sqlite";
import { afterAll, describe, expect, test } from "bun:test";
import { appendFileSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { zstdCompressSync } from "node:zlib";
import fc from "fast-check";
import { HISTORIES } from "../../bench/clients/histories.ts";
import { historyRecords } from "../../clients/history/history-records.ts";
import { adapterNamed } from "../../clients/registry.ts";
import { sha256 } from "../../core/hashes.ts";
import { Home } from "../support/home.ts";
import { madeSession, SAID, TURNS } from "./made-session.ts";

const home = new Home();
afterAll(() => home.dispose());

async function read(format, path, settings = {}) {
  const adapter = adapterNamed(format.split(" ")[0]);
  const notices = new Set();
  const reading = {
    adapter,
    history: await adapter.history(),
    settings: { capture_exclude: [], capture_commands: true, ...settings },
    onNotice: (...words) => notices.add(words.join(" ")),
  };
  const records = (await Array.fromAsync(historyRecords(path, reading))).map(({ record }) => record);
  const episodes = records.filter(({ kind }) => kind === "episode");
  return {
    records,
    notices: [...notices],
    episodes,
    said: episodes.filter(({ state }) => state !== "superseded").map(({ content }) => content),
  };
}

const linesOf = (file) => readFileSync(file, "utf8").trimEnd().split("\n");
const jsonl = (...lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join("");

describe.each(Object.keys(HISTORIES))("the history of %s", (name) => {
  test("gives its turns, files and lessons in its project, and none of its boilerplate", async () => {
    const session = madeSession(home);
    const { records, notices, episodes } = await read(name, HISTORIES[name](session));
    expect(episodes.map(({ speaker, content }) => [speaker, content])).toEqual(
      SAID.map((text, at) => [at % 2 ? "assistant" : "user", text]),
    );
    expect(episodes.map(({ created_at }) => created_at)).toEqual(episodes.map(({ created_at }) => created_at).sort());
    expect(episodes.map(({ context_paths }) => context_paths)).toEqual([
      undefined,
      ["src/cart.py"],
      undefined,
      ["src/tax.py"],
    ]);
    expect([records[0].aliases, notices]).toEqual([[`path:${session.cwd}`], []]);
    const lessons = records.filter(({ kind }) => kind === "lesson").map(({ content }) => content);
    expect(lessons).toEqual(
      /aider|transcript/.test(name) ? [] : [expect.stringMatching(/python .*not found.*python3/s)],
    );
  });

  test("is left out where its project has opted out", async () => {
    const session = madeSession(home);
    expect((await read(name, HISTORIES[name](session), { capture_exclude: [session.cwd] })).records).toEqual([]);
  });

  test("is never fatal, wherever it is cut off or damaged", async () => {
    const file = HISTORIES[name](madeSession(home));
    const whole = readFileSync(file);
    const damage = fc.tuple(fc.nat(whole.length), fc.boolean());
    const property = fc.asyncProperty(damage, async ([at, isCut]) => {
      writeFileSync(
        file,
        isCut ? whole.subarray(0, at) : Buffer.from(whole).fill(0xff, at, Math.min(whole.length, at + 3)),
      );
      expect((await read(name, file)).episodes.length).toBeLessThanOrEqual(SAID.length + 2);
    });
    await fc.assert(property, { seed: 1, numRuns: 15 });
  });
});

test.each(["codex", "gemini-cli", "copilot", "vscode", "cursor transcript", "cline"])(
  "%s: a file that is cut off in its last reply loses only that, and says so",
  async (name) => {
    const file = HISTORIES[name](madeSession(home));
    const text = readFileSync(file, "utf8");
    writeFileSync(file, text.slice(0, text.indexOf(SAID[3]) + 5));
    const { said, notices } = await read(name, file);
    expect(said.slice(0, 3)).toEqual(SAID.slice(0, 3));
    expect(notices).toEqual([expect.stringMatching(/^Left out lines that are not JSON, in .*\(1\)$/)]);
  },
);

test.each(["codex", "gemini-cli", "copilot", "cursor transcript"])(
  "%s: damaged and unknown lines are counted",
  async (name) => {
    const file = HISTORIES[name](madeSession(home));
    const strange = ['{"type":"hologram"}', '{"type":"hologram"}', '{"torn', "\0\0\0"];
    writeFileSync(
      file,
      linesOf(file)
        .toSpliced(3, 0, ...strange)
        .join("\n"),
    );
    const { said, notices } = await read(name, file);
    expect(said).toEqual(SAID);
    expect(notices).toEqual([
      expect.stringMatching(/does not know.*\(2 × hologram\)/),
      expect.stringMatching(/not JSON.*\(2\)/),
    ]);
  },
);

test.each(["codex", "gemini-cli", "copilot", "vscode", "cursor transcript"])(
  "%s: a field of any type is survived",
  async (name) => {
    const file = HISTORIES[name](madeSession(home));
    const lines = linesOf(file).map((line) => JSON.parse(line));
    const odd = fc.constantFrom({ toString: 1 }, [null], 1e300, null, true);
    const property = fc.asyncProperty(fc.integer({ min: 2, max: 30 }), odd, async (step, value) => {
      let count = 0;
      const marked = lines.map((line) =>
        JSON.stringify(line, (key, old) => (key && ++count % step === 0 ? "ODD" : old)),
      );
      writeFileSync(file, `${marked.join("\n").replaceAll('"ODD"', JSON.stringify(value))}\n`);
      expect((await read(name, file)).notices.join()).not.toMatch(/No default value|is not a function|undefined/);
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  },
);

test("a later version of a file is read, and named", async () => {
  const file = HISTORIES.cline(madeSession(home));
  writeFileSync(file, readFileSync(file, "utf8").replace('"version": 1', '"version": 7'));
  expect(await read("cline", file)).toMatchObject({ said: SAID, notices: [expect.stringContaining("(version 7)")] });
});

test("Cline: a result whose call was lost is not taken for the person's words", async () => {
  const file = HISTORIES.cline(madeSession(home));
  writeFileSync(
    file,
    linesOf(file)
      .filter((line) => !line.includes('"tool_use"'))
      .join("\n")
      .replace('{\\"success\\":true}', "Saved it"),
  );
  expect((await read("cline", file)).said).toEqual(SAID);
});

test("Cline: a first message with no time still comes first", async () => {
  const file = HISTORIES.cline(madeSession(home));
  writeFileSync(file, readFileSync(file, "utf8").replace(/,"ts":\d+/, ""));
  const [first, second] = (await read("cline", file)).episodes;
  expect(first.created_at < second.created_at).toBe(true);
});

test("a database is read while its client writes to it, is not changed, and loses only a damaged row", async () => {
  const session = madeSession(home);
  const file = HISTORIES.opencode(session);
  using running = new Database(file);
  running.exec("PRAGMA wal_autocheckpoint = 0");
  running.run("UPDATE part SET data = '{\"type\":' WHERE data LIKE ?", [`%${SAID[1]}%`]);
  running.exec(
    "INSERT INTO session SELECT 'child', id, directory, 1, 1 FROM session; BEGIN IMMEDIATE; DELETE FROM part",
  );
  const before = readFileSync(file);
  const { said, notices } = await read("opencode", dirname(file));
  expect([said, notices]).toEqual([SAID.toSpliced(1, 1), [expect.stringContaining("not JSON")]]);
  expect(readFileSync(file).equals(before)).toBe(true);
});

test("OpenCode's older files and its version 2 are read too", async () => {
  const { cwd, at } = madeSession(home);
  const put = (name, value) => home.write(`older/storage/${name}.json`, JSON.stringify(value));
  put("session/p/ses_1", { id: "ses_1", directory: cwd });
  put("message/ses_1/msg_1", { id: "msg_1", role: "user", time: { created: at } });
  put("part/msg_1/prt_1", { type: "text", text: `"${SAID[0]}"` });
  using made = new Database(join(home.dir, "older/opencode.db"));
  made.exec(
    "CREATE TABLE session_v2 (id, parent_id, directory, time_created, time_updated); CREATE TABLE session_message (session_id, seq, type, data)",
  );
  made.run("INSERT INTO session_v2 VALUES ('ses_2', NULL, ?, 1, 1)", [cwd]);
  const messages = [
    ["user", { text: SAID[2] }],
    ["synthetic", { text: "Go on" }],
    ["assistant", { content: [{ type: "text", text: SAID[3] }] }],
  ];
  for (const [seq, [type, data]] of messages.entries())
    made.run("INSERT INTO session_message VALUES ('ses_2', ?, ?, ?)", [seq, type, JSON.stringify(data)]);
  expect((await read("opencode", join(home.dir, "older"))).said.sort()).toEqual([SAID[0], SAID[2], SAID[3]].sort());
});

test("Codex: a packed file is read, a turn that was undone is withdrawn, and a subagent's file is passed over", async () => {
  const file = HISTORIES.codex(madeSession(home));
  appendFileSync(file, jsonl({ type: "event_msg", payload: { type: "thread_rolled_back", num_turns: 1 } }));
  const text = readFileSync(file, "utf8");
  writeFileSync(`${file}.zst`, zstdCompressSync(text));
  writeFileSync(file, text.replace('"vscode"', '{"subagent":"review"}').replaceAll(SAID[0], "Review this"));
  expect((await read("codex", dirname(file))).said).toEqual(SAID.slice(0, 2));
});

test("Codex: a file with only what the model saw gives the same turns", async () => {
  const file = HISTORIES.codex(madeSession(home));
  writeFileSync(
    file,
    linesOf(file)
      .filter((line) => !line.includes('"event_msg"'))
      .join("\n"),
  );
  expect((await read("codex", file)).said).toEqual(SAID);
});

test("Gemini CLI: a rewind withdraws turns, also for a reader that starts after them", async () => {
  const file = HISTORIES["gemini-cli"](madeSession(home));
  const { size } = statSync(file);
  appendFileSync(file, jsonl({ $rewindTo: JSON.parse(linesOf(file).find((line) => line.includes(SAID[2]))).id }));
  expect((await read("gemini-cli", file)).said).toEqual(SAID.slice(0, 2));
  const { transcripts } = await adapterNamed("gemini-cli").history();
  const { event } = (await Array.fromAsync(transcripts.read(file, size))).at(-1);
  expect(event.withdrawn.filter(({ interim }) => !interim).map(({ text }) => text)).toEqual(SAID.slice(2));
});

test("Gemini CLI: an older chat is one document, and its folder is known by a hash", async () => {
  const { cwd } = madeSession(home);
  const toolCalls = [{ name: "read_file", args: { absolute_path: join(cwd, "src/a.py") }, status: "success" }];
  const messages = [
    { type: "user", content: SAID[0] },
    { type: "gemini", content: "", toolCalls },
    { type: "gemini", content: SAID[1] },
  ];
  const file = home.write(
    "hashed/chats/session-1.json",
    JSON.stringify({ sessionId: "s", projectHash: sha256(cwd), messages }, null, 2),
  );
  const { said, episodes } = await read("gemini-cli", file);
  expect([said, episodes[0].project]).toEqual([SAID.slice(0, 2), basename(cwd)]);
});

test("VS Code: an older chat is one document, and the model's own words are preferred to what was shown", async () => {
  const link = { kind: "inlineReference", inlineReference: { path: "/shop/cart.py" } };
  const response = [{ value: "The limit is in " }, link, { value: " now." }];
  const result = { metadata: { toolCallRounds: [{ response: SAID[3] }] } };
  const requests = [
    { message: { text: SAID[0] }, response },
    { message: { text: SAID[2] }, response, result },
  ];
  const file = home.write(
    "chat.json",
    JSON.stringify({ version: 3, responderUsername: "Copilot", requests, sessionId: "s" }, null, 2),
  );
  expect((await read("vscode", file)).said).toEqual([SAID[0], "The limit is in `cart.py` now.", SAID[2], SAID[3]]);
});

test("VS Code: a damaged request takes no later one with it", async () => {
  const file = HISTORIES.vscode(madeSession(home));
  writeFileSync(file, linesOf(file).with(1, '{"kind":2,"k":["requ').join("\n"));
  expect((await read("vscode", file)).said).toEqual(SAID.slice(1));
});

test("aider: each chat is a dated thread, and a model's quotation or heading stays its own", async () => {
  const text = `# aider chat started at 2026-03-01 10:00:00\n#### use port 8080\nDone.\n> Applied edit to app.py\n
# aider chat started at 2026-03-02 09:30:00\n\n> aider -m why\nnot  \n\n#### /ask why that port?  \n\n#### why that port?  \n> app.py  \n\n#### Add file to the chat? (Y)es/(N)o/(A)ll [Yes]: all  \n\n#### Ports\n> 80 needs root\n\n> Commit 1a2b3c4 Move the port  \n`;
  const { episodes, records } = await read("aider", home.write("ports/.aider.chat.history.md", text));
  expect(
    episodes.map(({ content, created_at, project }) => [content, new Date(created_at).getDate(), project]),
  ).toEqual([
    ["use port 8080", 1, "ports"],
    ["Done.", 1, "ports"],
    ["why that port?", 2, "ports"],
    ["#### Ports\n> 80 needs root", 2, "ports"],
  ]);
  expect(records.filter(({ type }) => type === "session")).toMatchObject([
    { files: ["app.py"] },
    { commits: ["1a2b3c4 Move the port"] },
  ]);
  expect(new Set(episodes.map(({ thread }) => thread)).size).toBe(2);
});

test("SpecStory: the editor's files part messages by rules, and a slash command's text is not the person's", async () => {
  const text = `<!-- Generated by SpecStory -->\n\n# Cart (2025-06-30 12:46Z)\n\n_**User**_\n\n<command-message>review</command-message>\n<command-name>/review</command-name>
\n_**User**_\n\nReview all of this diff\n\n_**User**_\n\n${SAID[0]}\n\n---\n\n_**Assistant**_\n\nLet me look.\n\n---\n\nTool use: **Bash** List\n\n\`ls\`\n\n---\n\n${SAID[1]}\n\n---\n`;
  const { said, episodes } = await read("specstory", home.write("cart/.specstory/history/a.md", text));
  expect([said, episodes[0].created_at.slice(0, 16), episodes[0].project]).toEqual([
    SAID.slice(0, 2),
    "2025-06-30T12:46",
    "cart",
  ]);
});

test("a session that records no branch gets the one that was checked out at its time", async () => {
  const session = madeSession(home);
  const entry = (minutes, text) =>
    `0 1 Dana <d@example.com> ${Math.round(session.at / 1000) + minutes * 60} +0000\t${text}\n`;
  const git = (name, text) => home.write(join(session.cwd.slice(home.dir.length), ".git", name), text);
  git("HEAD", "ref: refs/heads/main\n");
  git(
    "logs/HEAD",
    entry(-9, "commit: Start") +
      entry(-5, "checkout: moving from main to vat") +
      entry(5, "checkout: moving from vat to main"),
  );
  const branches = async (at) =>
    (await read("opencode", HISTORIES.opencode({ ...madeSession(home), cwd: session.cwd, at }))).episodes[0].branch;
  expect([
    await branches(session.at),
    await branches(session.at + 600_000),
    await branches(session.at - 3_600_000),
  ]).toEqual(["vat", "main", undefined]);
});

describe("through the executable", () => {
  const user = home.newUser();
  const session = madeSession(home);
  const options = { cwd: session.cwd, env: { HOME: session.home } };

  test("each format finds its own history, and copies of one session add nothing", async () => {
    for (const write of Object.values(HISTORIES)) write(session);
    const imported = [];
    for (const format of "codex gemini-cli copilot cursor opencode cline specstory aider".split(" "))
      imported.push((await user.json(["import", "--format", format, "--background"], options)).imported);
    // aider has no id for its session, so it cannot be known as the same.
    expect(imported).toEqual([5, 0, 0, 0, 0, 0, 0, 4]);
    expect((await user.json(["session", "list"], options)).sessions.map(({ client }) => client).sort()).toEqual([
      "aider",
      "codex",
    ]);
  });

  test.each(Object.keys(HISTORIES))("a file of %s is recognised", async (name) => {
    const { stdout } = await user.run(["import", HISTORIES[name](madeSession(home)), "--dry-run"]);
    expect(stdout).toMatch(new RegExp(`Would import [45] memories \\(${name.split(" ")[0]}\\)`));
  });

  test("a fork's copied turns are stored once, and `--format copilot` takes VS Code's chats", async () => {
    const parent = madeSession(home);
    const file = HISTORIES.codex(parent);
    const fork = HISTORIES.codex({
      ...parent,
      id: crypto.randomUUID(),
      turns: [...TURNS, { ...TURNS[1], prompt: "Now the refunds", reply: "Refunds are covered." }],
    });
    writeFileSync(fork, readFileSync(fork, "utf8").replace('"source"', `"forked_from_id":"${parent.id}","source"`));
    await user.json(["import", dirname(file), "--format", "codex", "--background"]);
    expect((await user.json(["list", "--kind", "episode"], { cwd: parent.cwd })).total).toBe(6);
    const editor = madeSession(home);
    HISTORIES.vscode(editor);
    expect(
      (await user.json(["import", "--format", "copilot", "--background"], { env: { HOME: editor.home } })).imported,
    ).toBe(5);
  });
});
