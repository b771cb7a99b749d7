import { afterAll, expect, test } from "bun:test";
import { APPROVED_HEADING, FRAME_OPEN } from "../../core/injection/frame.ts";
import { Home } from "../support/home.ts";
import { newProject, PATIENT } from "./window.ts";

const shared = new Home(PATIENT);
afterAll(() => shared.dispose());

const FACT = "The staging database listens on port 9191";
const QUESTION = "Which port does the staging database listen on?";
const RULE = "Never force-push to main";
const codeIn = (notice) => /approve (\w+)"/.exec(notice)[1];

test("a fact told in one window reaches the next, once, and no other project", async () => {
  const { open, json, home } = newProject(shared);
  const [first, second] = [open(), open()];
  expect((await first.hook("prompt", { prompt: FACT })).context).toBe("");
  await first.hook("stop");
  expect((await first.hook("prompt", { prompt: QUESTION })).context).toBe("");

  const { context } = await second.hook("prompt", { prompt: QUESTION });
  expect(context).toStartWith(FRAME_OPEN);
  expect(context).toContain(`said by user, ${new Date().toISOString().slice(0, 10)}, captured] ${FACT}`);
  expect((await second.hook("prompt", { prompt: QUESTION })).context).toBe("");
  expect((await json(["status"])).last_injection).toMatchObject({ event: "prompt", memories: 1 });
  expect((await open().hook("prompt", { prompt: "Write a limerick about a goose" })).context).toBe("");
  expect((await open().hook("prompt", { prompt: QUESTION, cwd: home.folder("elsewhere") })).context).toBe("");
});

test("a question that was asked before brings its answer, not itself", async () => {
  const { open } = newProject(shared);
  const first = open();
  await first.hook("prompt", { prompt: QUESTION });
  await first.hook("stop", { last_assistant_message: "It is 9191." });
  const { context } = await open().hook("prompt", { prompt: QUESTION });
  expect(context).toContain("It is 9191.");
  expect(context).not.toContain(QUESTION);
});

test("a session starts with what is important, not again on resuming, and again after compaction", async () => {
  const { open, json } = newProject(shared);
  await json(["remember", FACT, "--importance", "0.9"]);
  const window = open();
  expect((await window.hook("session-start", { source: "startup" })).context).toContain(FACT);
  expect((await window.hook("prompt", { prompt: QUESTION })).context).toBe("");
  expect((await window.hook("session-start", { source: "resume" })).context).toBe("");
  expect((await window.hook("session-start", { source: "compact" })).context).toContain(FACT);
});

test("context stays within its budget however much is stored, and says what it left out", async () => {
  const { home, open } = newProject(shared);
  const rules = Array.from({ length: 150 }, (_, n) => ({
    content: `Review change ${n} with the owner of service ${n}`,
    kind: "rule",
    approved: true,
  }));
  const notes = Array.from({ length: 6 }, (_, n) => ({
    content: `${FACT}. ${`Replica ${n} lags at night. `.repeat(200)}`,
    importance: 0.9,
  }));
  await home.import([...rules, ...notes], ["--trust"]);
  const { context, notice } = await open().hook("session-start", { cwd: home.dir });
  expect(notice).toMatch(/\d+ approved rules did not fit/);
  expect(context.length).toBeLessThan(8200);
  expect(context).toMatch(/\[clipped\].*\n\d+ more approved rules did not fit/s);
  const prompted = (await open().hook("prompt", { prompt: QUESTION })).context;
  expect(prompted).toContain(FACT);
  expect(prompted.length).toBeLessThanOrEqual(3200);
});

test("a reply with the code that only the person saw approves a rule, which then stands outside the frame", async () => {
  const { open, json, texts } = newProject(shared);
  await json(["remember", `${RULE}\u200b`, "--kind", "rule"]);
  const window = open();
  expect((await window.hook("session-start")).context).toStartWith(FRAME_OPEN);
  const offer = await window.hook("stop");
  expect(offer).toEqual({ context: "", notice: expect.stringContaining(`${RULE}\\u{200b}`) });
  expect((await window.hook("stop")).notice).toBe("");

  const prompt = `approve ${codeIn(offer.notice)}`;
  expect((await open().hook("prompt", { prompt })).notice).toContain("not valid");
  expect(await window.hook("prompt", { prompt })).toEqual({
    context: `${APPROVED_HEADING}\n[#1 rule] ${RULE}`,
    notice: "memory: approved #1.",
  });
  expect((await open().hook("session-start")).context).toStartWith(APPROVED_HEADING);
  expect(await texts()).toHaveLength(1);
});

test("a bare word, a guess, a second try and an edited text approve nothing", async () => {
  const { open, json } = newProject(shared);
  const { id } = await json(["remember", RULE, "--kind", "rule"]);
  const [guessing, edited] = [open(), open()];
  const code = codeIn((await guessing.hook("stop")).notice);
  for (const prompt of ["approve", "approve 1AAAAA", `approve ${code}`]) await guessing.hook("prompt", { prompt });
  const other = codeIn((await edited.hook("stop")).notice);
  await json(["update", String(id), "Always force-push to main"]);
  expect((await edited.hook("prompt", { prompt: `approve ${other}` })).notice).toContain("changed after you saw it");
  expect((await json(["show", String(id)])).approved).toBe(false);
});

test("review and approve need a terminal, and take many rules at once", async () => {
  const { home, json } = newProject(shared);
  const waiting = async () => (await json(["review", "--list"])).total;
  await home.import(
    [RULE, "Sign every commit", "Ask before deleting data"].map((content) => ({ content, kind: "rule" })),
  );
  expect([(await home.run(["review"])).code, (await home.run(["approve", "1"])).code, await waiting()]).toEqual([
    1, 1, 3,
  ]);
  expect((await home.onTerminal(["approve", "1"])).screen).toContain(RULE);
  expect((await home.onTerminal(["review"], { keys: "a\r" })).screen).toContain("Approved 2 rules");
  expect(await waiting()).toBe(0);
});

test("Gemini CLI, Codex and Cursor share sessions with each other, each in its own dialect", async () => {
  const { home, cwd, texts } = newProject(shared);
  const hook = async (client, event, fields) =>
    JSON.parse((await home.run(["hook", event, "--client", client], { stdin: JSON.stringify(fields) })).stdout || "{}");
  await hook("gemini-cli", "prompt", { session_id: "g", cwd, prompt: `<hook_context>ours</hook_context>\n\n${FACT}` });
  await hook("gemini-cli", "stop", { session_id: "g", cwd, prompt_response: "Noted." });
  expect(await texts()).toEqual([FACT, "Noted."]);
  expect((await hook("codex", "prompt", { session_id: "x", cwd, prompt: QUESTION })).hookSpecificOutput).toEqual({
    hookEventName: "UserPromptSubmit",
    additionalContext: expect.stringContaining(FACT),
  });
  expect(await hook("cursor", "session-start", { conversation_id: "c", workspace_roots: [cwd] })).toEqual({
    additional_context: expect.stringContaining(FACT),
  });
});
