import { afterAll, expect, test } from "bun:test";
import { Home } from "../support/home.ts";

const shared = new Home();
afterAll(() => shared.dispose());

const PORT = "The staging database listens on port 9191.";
const QUESTION = "Which port does the staging database listen on?";

async function why(home, query, text, flags = [], options = undefined) {
  const traced = await home.json(["why", query, "--expect", text, ...flags], options);
  return { ...traced, broken: traced.stages.find((stage) => stage.ok === false) };
}

test("every link holds for a stored fact, and asking why changes nothing", async () => {
  const home = shared.newUser().with({ MEMORY_NOW: "2026-03-01T12:00:00Z" });
  await home.json(["remember", PORT]);
  const before = await home.json(["list"]);
  const traced = await why(home, QUESTION, "PORT  9191");
  expect(traced).toMatchObject({ failed_at: null, rank: 1, memory: { content: PORT } });
  expect(traced.stages.map(({ stage, ok }) => `${stage} ${ok}`).join()).toBe(
    "store true,results true,rank true,context true,trust true",
  );
  await home.json(["remember", "A write waits for any reinforcement that was queued before it."]);
  expect((await home.json(["list"])).memories).toContainEqual(before.memories[0]);
});

test("store: a text that nobody stored, part of a number, and another user's memory are all absent", async () => {
  const home = shared.newUser();
  await home.json(["remember", PORT]);
  for (const [asker, text] of [
    [home, "5432"],
    [home, "919"],
    [shared.newUser(), "9191"],
  ]) {
    const traced = await why(asker, QUESTION, text);
    expect(traced).toMatchObject({ failed_at: "store", memory: null, broken: { cause: "absent" } });
    expect(traced.stages.slice(1).map((stage) => stage.ok)).toEqual([null, null, null, null]);
  }
});

test("store: a transcript or memory file that was never imported is named, and the remedy works", async () => {
  const home = shared.newUser();
  const line = {
    type: "user",
    uuid: "u1",
    sessionId: "s1",
    timestamp: "2026-03-01T10:00:00Z",
    message: { role: "user", content: "The canary cluster is called wren-4417." },
  };
  const transcript = home.write(".claude/projects/-work-shop/s1.jsonl", `${JSON.stringify(line)}\n`);
  const note = home.write(".claude/projects/-work-shop/memory/mail.md", "The mail relay is called heron-2210.\n");
  for (const [file, query, text] of [
    [transcript, "What is the canary cluster called?", "wren-4417"],
    [note, "What is the mail relay called?", "heron-2210"],
  ]) {
    const { failed_at, broken } = await why(home, query, text);
    expect([failed_at, broken.cause]).toEqual(["store", "not_imported"]);
    expect(broken.detail).toContain(file);
    const [, remedy] = /`memory ([^`]+)`/.exec(broken.remedy);
    await home.json(remedy.split(" "));
    expect((await why(home, query, text)).failed_at).toBeNull();
  }
});

test("results: another project's memory is out of scope", async () => {
  const home = shared.newUser();
  await home.json(["remember", PORT], { cwd: home.folder("shop") });
  const elsewhere = { cwd: home.folder("blog") };
  expect(await why(home, QUESTION, "9191", [], elsewhere)).toMatchObject({
    failed_at: "results",
    broken: { cause: "scope", detail: expect.stringContaining('"shop"') },
  });
  expect((await why(home, QUESTION, "9191", ["--all-projects"], elsewhere)).failed_at).toBeNull();
});

test("results: the floor, a kind, a date, an edit, a successor and forgetting are told apart", async () => {
  const home = shared.newUser();
  const causeOf = async (text, flags = [], query = QUESTION) => {
    const { failed_at, broken } = await why(home, query, text, flags);
    return `${failed_at} ${broken?.cause}`;
  };
  const { id } = await home.with({ MEMORY_NOW: "2026-01-10T12:00:00Z" }).json(["remember", PORT]);
  expect(await causeOf("9191", [], "a recipe for plum dumplings")).toBe("results floor");
  expect(await causeOf("9191", ["--kind", "rule"])).toBe("results kind");
  expect(await causeOf("9191", ["--as-of", "2026-01-01"])).toBe("results date");
  await home.with({ MEMORY_NOW: "2026-02-10T12:00:00Z" }).json(["update", `${id}`, PORT.replace("9191", "9292")]);
  expect(await causeOf("9191")).toBe("results edited");
  expect(await causeOf("9191", ["--as-of", "2026-01-20"])).toBe("null undefined");
  const successor = await home.json(["remember", PORT.replace("9191", "9393"), "--supersedes", `${id}`]);
  expect(await causeOf("9292")).toBe("results superseded");
  await home.json(["forget", `${successor.id}`, "--yes"]);
  expect(await causeOf("9393")).toBe("results forgotten");
});

test("results: a faded memory is lost to the hook, though not to an explicit recall", async () => {
  const home = shared.newUser();
  await home.import([{ content: PORT, state: "faded" }]);
  expect(await why(home, QUESTION, "9191", ["--hook"])).toMatchObject({
    failed_at: "results",
    broken: { cause: "faded" },
  });
  expect((await why(home, QUESTION, "9191")).failed_at).toBeNull();
});

test("rank: the place and what beat it are those of the real recall", async () => {
  const home = shared.newUser();
  const rivals = ["billing", "search", "mail", "auth", "reports", "media"].map((name, at) => ({
    content: `The staging database for ${name} listens on port ${7001 + at}.`,
  }));
  await home.import([...rivals, { content: "An old staging box, retired in spring, had the label kestrel." }]);
  const order = await home.recall(QUESTION, ["-k", "20", "--peek"]);
  const traced = await why(home, QUESTION, "kestrel");
  expect(traced).toMatchObject({ failed_at: "rank", rank: 7, broken: { remedy: expect.stringContaining("-k 7") } });
  expect(order[6]).toContain("kestrel");
  expect(traced.beaten_by.map(({ content }) => content)).toEqual(order.slice(0, 5));
  expect((await why(home, QUESTION, "kestrel", ["-k", "7"])).failed_at).toBeNull();
});

test("context: a result that the budget leaves out or clips", async () => {
  const home = shared.newUser();
  const filler = Array.from({ length: 60 }, (_, at) => `Item ${at} of the review was about lunch.`).join(" ");
  await home.json(["remember", `${PORT} ${filler} The window cleaner is called Okonkwo.`]);
  expect(await why(home, QUESTION, "9191", ["--budget", "5"])).toMatchObject({
    failed_at: "context",
    broken: { cause: "budget" },
  });
  expect(await why(home, QUESTION, "Okonkwo", ["--budget", "100"])).toMatchObject({
    failed_at: "context",
    broken: { cause: "clipped" },
  });
  expect((await why(home, QUESTION, "9191", ["--budget", "100"])).failed_at).toBeNull();
});

test("trust: a rule counts only once a person has approved it", async () => {
  const rule = { content: "Never edit a migration that has been applied.", kind: "rule", approved: true };
  const [wary, trusting] = [shared.newUser(), shared.newUser()];
  await wary.import([rule]);
  await trusting.import([rule], ["--trust"]);
  const query = "May I edit an applied migration?";
  expect(await why(wary, query, "never edit")).toMatchObject({
    failed_at: "trust",
    broken: { remedy: expect.stringContaining("memory approve") },
  });
  expect((await why(trusting, query, "never edit")).failed_at).toBeNull();
});

test("an agent learns nothing of another agent's private memory", async () => {
  const home = shared.newUser();
  const [owner, other] = [await home.json(["agent", "add", "owner"]), await home.json(["agent", "add", "other"])];
  await home.with({ MEMORY_API_KEY: owner.api_key }).json(["remember", PORT, "--private"]);
  const traced = await why(home.with({ MEMORY_API_KEY: other.api_key }), QUESTION, "9191");
  expect(traced).toMatchObject({ failed_at: "store", memory: null, beaten_by: [] });
  expect((await why(home.with({ MEMORY_API_KEY: owner.api_key }), QUESTION, "9191")).failed_at).toBeNull();
});

test("the text names the broken link, and stored escapes stay text", async () => {
  const home = shared.newUser();
  await home.import([{ content: `${PORT} \x1b[2J`, project: "a\x1b[2Jb", state: "forgotten" }]);
  const { code, stdout } = await home.run(["why", QUESTION, "--expect", "9191"]);
  expect(code).toBe(0);
  expect(stdout).toContain("The first broken link is results. Bring it back with `memory restore");
  expect(stdout).not.toContain("\x1b");
});

test("an empty or missing expectation is wrong usage", async () => {
  for (const flags of [[], ["--expect", " "]]) {
    const { code, stderr } = await shared.run(["why", QUESTION, ...flags]);
    expect([code, stderr]).toEqual([2, expect.stringContaining("expect")]);
  }
});
