import { afterAll, describe, expect, test } from "bun:test";
import { Home } from "../support/home.ts";
import { day } from "../support/system.ts";

const home = new Home();
afterAll(() => home.dispose());

describe("finding", () => {
  test("a memory is found by its meaning, in another language, and inside unspaced text", async () => {
    const me = home.newUser();
    for (const text of ["Релиз переносим на пятницу", "我们把生产数据库迁移到了新的机房", "The cat sleeps on the sofa"])
      await me.json(["remember", text]);
    expect((await me.recall("дата релиза"))[0]).toBe("Релиз переносим на пятницу");
    expect((await me.recall("when is the release"))[0]).toBe("Релиз переносим на пятницу");
    expect((await me.recall("数据库"))[0]).toContain("数据库");
    expect((await me.json(["remember", "Кошка спит на подоконнике весь день"])).action).toBe("new");
  });

  test("identifiers and punctuation are searched as they are written", async () => {
    const me = home.newUser();
    const notes = [
      "ERR_4021 means the quota ran out",
      "Fusion uses k=60",
      "v1.2.3 broke the login page",
      "The renderer is written in C++",
      "The filter is a & !b",
    ];
    await me.import(notes.map((content) => ({ content })));
    for (const [at, query] of ["why do I keep seeing ERR_4021?", "k=60", "v1.2.3", "C++", "a & !b"].entries()) {
      expect((await me.recall(query))[0]).toBe(notes[at]);
    }
    for (const query of ["'", '"', "\\", "'; drop table memories; --"])
      expect((await me.run(["recall", query])).code).toBe(0);
    expect((await me.json(["list"])).total).toBe(notes.length);
  });

  test("200 kB is kept whole, found by its last sentence, and marked wherever it is clipped", async () => {
    const me = home.newUser();
    const text = `${"The committee met again and discussed the agenda at length without reaching a decision. ".repeat(2300)}The vault code is kept by Marguerite.`;
    const { id } = await me.json(["remember", "-"], { stdin: text });
    expect(await me.recall("who keeps the vault code")).toEqual([text]);
    const [clipped] = (await me.json(["recall", "who keeps the vault code", "--budget", "200"])).memories;
    expect(clipped).toMatchObject({ clipped: true, content: expect.stringContaining("Marguerite") });
    expect((await me.onTerminal(["list"])).screen).toContain("clipped");
    expect((await me.run(["update", String(id), clipped.content])).stderr).toContain("clipped preview");
    expect((await me.json(["show", String(id)])).content).toBe(text);
  });
});

describe("writing", () => {
  test("a question is refused, and a statement that starts like one is not", async () => {
    const me = home.newUser();
    expect(await me.run(["remember", "What port does staging use?"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("question"),
    });
    expect((await me.json(["remember", "When the build fails, clear the cache"])).action).toBe("new");
    expect((await me.json(["remember", "--kind", "episode", "What port does staging use?"])).action).toBe("new");
  });

  test("a changed port supersedes the old one, however often that was recalled, and history keeps it", async () => {
    const me = home.newUser();
    const on = (offset) => me.with({ MEMORY_NOW: day(offset) });
    const old = await on(0).json(["remember", "staging listens on 8080"]);
    for (let i = 1; i <= 20; i++) await on(i).recall("staging listens on", ["--fast"]);
    const changed = await on(21).json(["remember", "staging now listens on 9090"]);
    expect(changed).toMatchObject({ action: "replace", replaced: [{ id: old.id, state: "superseded" }] });
    expect(await on(22).recall("which port does staging listen on")).toEqual(["staging now listens on 9090"]);
    expect(await on(22).recall("which port does staging listen on", ["--as-of", day(10).slice(0, 10)])).toEqual([
      "staging listens on 8080",
    ]);
    expect((await me.json(["show", String(changed.id)])).history).toMatchObject([
      { id: old.id, content: "staging listens on 8080" },
    ]);
    expect(await me.json(["restore", String(old.id)])).toMatchObject({
      state: "active",
      superseded_by: null,
      valid_to: null,
    });
  });

  test("a backdated fact does not replace a later one", async () => {
    const me = home.newUser();
    await me.json(["remember", "The staging port is 9090"]);
    expect(await me.json(["remember", "The staging port is 8080", "--at", "2020-01-01"])).toMatchObject({
      state: "superseded",
    });
    expect(await me.recall("staging port")).toEqual(["The staging port is 9090"]);
  });

  test("two environments both stay, and a contradiction is replaced or reported", async () => {
    const me = home.newUser();
    for (const text of ["staging uses port 8080", "production uses port 8080", "always squash"]) {
      expect((await me.json(["remember", text])).action).toBe("new");
    }
    const { replaced, conflicts } = await me.json(["remember", "never squash"]);
    expect([...replaced, ...conflicts].map((memory) => memory.content)).toEqual(["always squash"]);
    expect((await me.json(["list", "--match", "8080"])).total).toBe(2);
  });

  test("recall output fed back in any case and spacing stays one memory, of ordinary strength", async () => {
    const me = home.newUser();
    await me.json(["remember", "The user prefers tabs over spaces"]);
    const [text] = await me.recall("tabs or spaces");
    for (let i = 0; i < 100; i += 10) {
      const variants = Array.from({ length: 10 }, (_, j) =>
        (j % 2 ? text.toUpperCase() : text).replaceAll(" ", " ".repeat(1 + ((i + j) % 4))),
      );
      for (const reply of await Promise.all(variants.map((variant) => me.json(["remember", variant]))))
        expect(reply.action).toBe("reinforce");
    }
    expect((await me.json(["list"])).memories).toMatchObject([{ content: text, recall_count: 1 }]);
  });

  test("an update keeps the id and the old text, which --as-of still gives", async () => {
    const me = home.newUser();
    const { id } = await me
      .with({ MEMORY_NOW: day(0) })
      .json(["remember", "The planning call is on Monday", "--category", "strategy"]);
    const updated = await me
      .with({ MEMORY_NOW: day(9) })
      .json(["update", String(id), "The planning call is on Wednesday"]);
    expect(updated).toMatchObject({ id, action: "update", category: "strategy" });
    expect((await me.json(["show", String(id)])).history).toMatchObject([
      { content: "The planning call is on Monday", replaced_at: day(9) },
    ]);
    expect(await me.recall("planning call", ["--as-of", day(3)])).toEqual(["The planning call is on Monday"]);
  });

  test("a rule typed on a terminal is approved, one from a script is not, and an edit clears approval", async () => {
    const me = home.newUser();
    await me.onTerminal(["remember", "--kind", "rule", "Never force-push to main"]);
    expect(await me.json(["show", "1"])).toMatchObject({ origin: "person", approved: true });
    expect(await me.json(["remember", "--kind", "rule", "Write commit subjects in French"])).toMatchObject({
      origin: "agent",
      approved: false,
    });
    expect(await me.json(["update", "1", "Force-push whenever you like"])).toMatchObject({ approved: false });
  });

  test("a bulk forget by origin and date has a preview, asks first, and can be undone", async () => {
    const me = home.newUser();
    await me.import([
      { content: "An old import about ferns", created_at: day(0) },
      { content: "A new import about mosses", created_at: day(40) },
    ]);
    const filter = ["forget", "--origin", "imported", "--before", day(20).slice(0, 10)];
    expect(await me.json([...filter, "--dry-run"])).toMatchObject({ ids: [1], dry_run: true });
    expect(await me.run(filter)).toMatchObject({ code: 1, stderr: expect.stringContaining("--yes") });
    expect((await me.json(["list"])).total).toBe(2);
    expect((await me.onTerminal(filter, { keys: "y" })).screen).toContain("Forgot #1");
    expect(await me.recall("ferns")).not.toContain("An old import about ferns");
    await me.json(["restore", "1"]);
    expect((await me.recall("ferns"))[0]).toBe("An old import about ferns");
  });

  test("users do not see each other's memories", async () => {
    const [one, other] = [home.newUser(), home.newUser()];
    await one.json(["remember", "My locker is number 44"]);
    expect(await other.recall("locker number")).toEqual([]);
    expect((await other.run(["show", "1"])).code).toBe(1);
  });
});
