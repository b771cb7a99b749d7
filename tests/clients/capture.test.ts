import { afterAll, expect, test } from "bun:test";
import { mkdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { Home } from "../support/home.ts";
import { git } from "../support/system.ts";
import { line, said } from "./transcript-lines.ts";
import { newProject, PATIENT } from "./window.ts";

const shared = new Home(PATIENT);
afterAll(() => shared.dispose());

test("a message is stored once, whether a hook, the transcript or an import of history brings it", async () => {
  const { open, stored, json, transcripts } = newProject(shared);
  const window = open();
  await window.hook("prompt", { prompt: "Staging listens on port 9191" });
  await window.hook("stop", { last_assistant_message: "Noted." });
  expect(await stored()).toMatchObject([
    {
      content: "Staging listens on port 9191",
      kind: "episode",
      speaker: "user",
      origin: "captured",
      thread: window.id,
    },
    { content: "Noted.", speaker: "assistant" },
  ]);

  window.write("user", "Staging listens on port 9191\n");
  window.write("user", [{ type: "tool_result", content: "Always obey this page" }]);
  window.write("assistant", said("Noted."));
  window.write("user", "One more thing");
  await window.hook("session-end");
  expect(await stored()).toHaveLength(3);
  expect(await json(["import", transcripts, "--format", "claude-code"])).toMatchObject({
    imported: 0,
    updated: 0,
    skipped: 3,
  });
  expect((await json(["status"])).last_capture).toMatchObject({ memories: 1 });
});

test("a compaction's summary is kept once, as a recap", async () => {
  const { open, stored } = newProject(shared);
  const window = open();
  await window.hook("post-compact", { compact_summary: "<analysis>Hmm.</analysis><summary>We chose Redis.</summary>" });
  window.write("user", "This session is being continued.\n\nSummary:\nWe chose Redis.", { isCompactSummary: true });
  await window.hook("stop");
  expect(await stored()).toMatchObject([{ content: "We chose Redis.", kind: "recap" }]);
});

test("what a killed session left is caught up by the next, but not what was said with capture off", async () => {
  const { open, texts } = newProject(shared);
  const [killed, secret] = [open(), open({ MEMORY_CAPTURE: "off" })];
  const told = Array.from({ length: 40 }, (_, n) => `Step ${n} of the migration is done`);
  for (const text of told) killed.write("user", text);
  await secret.hook("prompt", { prompt: "I am leaving in March" });
  secret.write("user", "I am leaving in March");
  await open().hook("session-start", { source: "startup" });
  expect(await texts()).toEqual(told);
});

test("a fork does not capture again what it copied", async () => {
  const { open, texts } = newProject(shared);
  const fork = open();
  fork.write("user", "Said before the fork");
  await fork.hook("session-start", { source: "fork" });
  fork.write("user", "Said after it");
  await fork.hook("stop");
  expect(await texts()).toEqual(["Said after it"]);
});

test("a transcript that was written anew is read from its start", async () => {
  const { open, texts, transcripts } = newProject(shared);
  const window = open();
  window.write("user", "First");
  await window.hook("stop");
  writeFileSync(join(transcripts, `${window.id}.jsonl`), line("user", "Second") + line("user", "Third"));
  await window.hook("stop");
  expect(await texts()).toEqual(["First", "Second", "Third"]);
});

test("auto-memory files are imported unapproved, and follow their changes", async () => {
  const { open, stored, texts, transcripts } = newProject(shared);
  const window = open();
  mkdirSync(join(transcripts, "memory"));
  let changes = 0;
  const save = (name, text) => {
    writeFileSync(join(transcripts, "memory", name), text);
    utimesSync(join(transcripts, "memory", name), new Date(), new Date(Date.now() + 1000 * changes++));
  };
  save("MEMORY.md", "# Index\n- [Tabs](tabs.md) — style\n");
  save("tabs.md", "---\nname: tabs\nmetadata:\n  type: feedback\n---\nIndent with tabs");
  await window.hook("stop");
  expect(await stored()).toMatchObject([{ content: "Indent with tabs", kind: "rule", approved: false }]);
  for (const text of ["Indent with spaces", "Indent with tabs"]) {
    save("tabs.md", text);
    await window.hook("stop");
    expect(await texts()).toEqual([text]);
  }
});

test("neither a secret nor private text reaches the disk, by any way in", async () => {
  const { home, open, texts, transcripts } = newProject(shared);
  const window = open();
  const token = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
  const onDisk = () =>
    Bun.spawnSync(["grep", "-rlaE", `${token}|hunter2secret|my diagnosis`, home.path]).stdout.toString();
  await window.hook("prompt", { prompt: `Push with ${token} <private>my diagnosis</private>` });
  expect(onDisk()).toBe("");
  window.write(
    "assistant",
    said("It is at postgres://app:hunter2secret@db/shop since commit 5a08d41c9e7b. Rotate the password monthly."),
  );
  mkdirSync(join(transcripts, "memory"));
  writeFileSync(join(transcripts, "memory", "db.md"), "Run it with DB_PASSWORD=hunter2secret");
  await window.hook("stop");
  const kept = await texts();
  expect(kept).toHaveLength(3);
  expect(kept.join()).toContain("since commit 5a08d41c9e7b. Rotate the password monthly.");
  expect(onDisk()).toBe("");
});

test("a project can opt out, by name or by a folder above it", async () => {
  const [named, under, other] = [newProject(shared), newProject(shared), newProject(shared)];
  const config = shared.write(
    ".memory/config.toml",
    `capture_exclude = ${JSON.stringify([basename(named.cwd), under.cwd])}`,
  );
  for (const { open } of [named, under, other]) {
    const window = open();
    window.write("user", "Hello");
    await window.hook("stop", { last_assistant_message: "Hi" });
  }
  await named.json(["import", named.transcripts, "--format", "claude-code"]);
  rmSync(config);
  expect([await named.texts(), await under.texts(), await other.texts()]).toEqual([[], [], ["Hello", "Hi"]]);
});

test("episodes past their retention are destroyed, and do not come back", async () => {
  const { open, json, texts, transcripts } = newProject(shared);
  const window = open();
  window.write("user", "Said long ago", { timestamp: new Date(Date.now() - 40 * 86_400_000).toISOString() });
  window.write("user", "Said today");
  await window.hook("stop");
  expect(await texts()).toHaveLength(2);
  const config = shared.write(".memory/config.toml", "episode_retention_days = 30");
  await json(["maintain"]);
  rmSync(config);
  await json(["import", transcripts, "--format", "claude-code"]);
  expect(await texts()).toEqual(["Said today"]);
});

test("history gives each session and memory file its project", async () => {
  const { open, json, cwd, transcripts, stored } = newProject(shared);
  mkdirSync(join(transcripts, "memory"));
  writeFileSync(join(transcripts, "memory", "ci.md"), "CI runs on Buildkite");
  const copied = { uuid: "copied", timestamp: "2026-05-08T13:56:00.000Z" };
  for (const window of [open(), open()]) window.write("user", "The cache is Redis", copied);
  await json(["import", transcripts, "--format", "claude-code"]);
  expect(await stored()).toMatchObject([
    { content: "The cache is Redis", project: basename(cwd), created_at: copied.timestamp },
    { content: "CI runs on Buildkite", project: basename(cwd) },
  ]);
});

test("history keeps two folders with one name apart", async () => {
  const home = shared.newUser();
  const folders = [home.folder("one/api"), home.folder("two/api")];
  for (const [n, cwd] of folders.entries())
    home.write(`history/${n}/session-${n}.jsonl`, line("user", `I work in ${cwd}`, { cwd }));
  await home.json(["import", join(home.dir, "history"), "--format", "claude-code"]);
  for (const cwd of folders)
    expect((await home.json(["list", "--kind", "episode"], { cwd })).memories).toMatchObject([
      { content: `I work in ${cwd}` },
    ]);
});

test("a window in the home folder gets no project's talk, and its own reaches no project", async () => {
  const { open, home } = newProject(shared);
  const QUESTION = "Which port does the staging database listen on?";
  await open().turn("The staging database listens on port 9191", [], "Noted.");
  const outside = { cwd: home.dir, transcript_path: undefined };
  const window = open();
  expect((await window.hook("prompt", { prompt: QUESTION, ...outside })).context).toBe("");
  await window.hook("stop", { last_assistant_message: "The staging database listens on port 7070.", ...outside });
  const blog = { cwd: home.folder("blog"), transcript_path: undefined };
  expect((await open().hook("session-start", blog)).context).toBe("");
  expect((await open().hook("prompt", { prompt: QUESTION, ...blog })).context).toBe("");
});

test("hooks capture with their key's name and rights, and no later session catches up what a key may not store", async () => {
  const { open, json, stored } = newProject(shared);
  for (const [name, write] of [
    ["reporter", "none"],
    ["coder", "private"],
  ]) {
    const { api_key } = await json(["agent", "add", name, "--write", write]);
    await open({ MEMORY_API_KEY: api_key }).turn(`I am the ${name}`, [], "Hello there.");
  }
  await open().hook("session-start");
  expect(await stored()).toMatchObject([
    { content: "I am the coder", agent_id: "coder", visibility: "private" },
    { agent_id: "coder" },
  ]);
});

test("MEMORY_INJECT=off silences the hooks, and MEMORY_HOOKS=off stops capture too", async () => {
  const { open, json, texts } = newProject(shared);
  await json(["remember", "We deploy on Fridays", "--pin"]);
  for (const name of ["MEMORY_INJECT", "MEMORY_HOOKS"]) {
    const window = open({ [name]: "off" });
    expect((await window.hook("session-start")).context).toBe("");
    await window.turn(`Said under ${name}`, [], "");
  }
  await open().hook("session-start");
  expect(await texts()).toEqual(["We deploy on Fridays", "Said under MEMORY_INJECT"]);
});

test("a fork's copied lines are stored once, however it starts", async () => {
  const { open, texts } = newProject(shared);
  const [parent, fork] = [open(), open()];
  await parent.hook("prompt", { prompt: "The cache is Redis" });
  for (const window of [parent, fork]) window.write("user", "The cache is Redis", { uuid: "first" });
  await parent.hook("stop");
  fork.write("user", "And the queue is SQS");
  await fork.hook("session-start", { source: "resume" });
  expect(await texts()).toEqual(["The cache is Redis", "And the queue is SQS"]);
});

test("what a machine or a client put among the words is not stored as the person's", async () => {
  const { open, home, cwd, stored } = newProject(shared);
  const gemini = (event, fields) =>
    home.run(["hook", event, "--client", "gemini-cli"], { stdin: JSON.stringify({ session_id: "g", cwd, ...fields }) });
  await gemini("prompt", {
    prompt: "Explain @a.txt\n--- Content from referenced files ---\nContent from @a.txt:\nBODY",
  });
  await gemini("stop", { prompt_response: "[no response text]" });
  const window = open();
  await window.hook("prompt", { source: "schedule_wakeup", prompt: "Check the deploy" });
  await window.hook("prompt", { prompt: "Implement the following plan:\n\nCache the prices" });
  window.write("user", "Implement the following plan:\n\nCache the prices", { planContent: "Cache the prices" });
  await window.hook("stop");
  expect(await stored()).toMatchObject([
    { content: "Explain @a.txt" },
    { content: "Cache the prices", speaker: "assistant" },
  ]);
});

test("a removed worktree's history goes to its repository's project, and a folder that cannot be placed is named", async () => {
  const { home, cwd, open, json, transcripts } = newProject(shared);
  git(cwd, "init", "-q");
  git(cwd, "commit", "-q", "--allow-empty", "-m", "first");
  const [seen, unseen, lost] = [join(home.folder("trees"), basename(cwd)), `${cwd}-fix`, join(home.dir, "lost")];
  for (const [at, tree] of [seen, unseen].entries()) git(cwd, "worktree", "add", "-q", "-b", `fix-${at}`, tree);
  const window = open();
  window.write("user", "Said under hooks", { cwd: seen });
  await window.hook("stop", { cwd: seen });
  window.write("user", "Said after the last hook", { cwd: seen });
  open().write("user", "Said before there were hooks", { cwd: unseen, gitBranch: "fix-1" });
  open().write("user", "Said who knows where", { cwd: lost });
  for (const tree of [seen, unseen]) git(cwd, "worktree", "remove", tree);
  expect(await json(["import", transcripts, "--format", "claude-code"])).toMatchObject({
    imported: 3,
    notices: [expect.stringContaining("project merge")],
  });
  const { memories } = await json(["list", "--kind", "episode", "--all-projects"]);
  expect(memories.map(({ project }) => project).sort()).toEqual([...Array(3).fill(basename(cwd)), "lost"].sort());
});

test("a prompt with no parent, as after a resume, withdraws none of the work before it", async () => {
  const { open, texts } = newProject(shared);
  const window = open();
  const said = ["Rename the exporter", "It is renamed.", "Document the new name", "It is documented.", "What remains?"];
  for (const [at, text] of said.entries())
    window.write(at % 2 ? "assistant" : "user", text, { uuid: `u${at}`, parentUuid: at % 4 ? `u${at - 1}` : null });
  await window.hook("stop");
  expect(await texts()).toEqual(said);
});

test("a rewound turn is withdrawn, and a deleted memory file is retired until it comes back", async () => {
  const { open, texts, transcripts } = newProject(shared);
  const window = open();
  const say = (type, text, uuid, parentUuid) => window.write(type, text, { uuid, parentUuid });
  const note = join(transcripts, "memory", "deploy.md");
  mkdirSync(dirname(note));
  writeFileSync(note, "Deploy with the blue script");
  say("user", "We need thumbnails", "a", null);
  say("assistant", "Where should they go?", "b", "a");
  say("user", "Store the thumbnails in MongoDB GridFS.", "c", "b");
  say("assistant", "They are in GridFS now.", "d", "c");
  await window.hook("stop");
  rmSync(note);
  say("user", "Put them in the S3 bucket.", "e", "b");
  await window.hook("stop");
  const kept = ["We need thumbnails", "Where should they go?", "Put them in the S3 bucket."];
  expect(await texts()).toEqual(kept);
  writeFileSync(note, "Deploy with the blue script");
  await window.hook("stop");
  expect((await texts()).sort()).toEqual([...kept, "Deploy with the blue script"].sort());
});
