import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { renameSync } from "node:fs";
import { join } from "node:path";
import { newProject, PATIENT } from "../clients/window.ts";
import { Home, until } from "../support/home.ts";
import { CHROMIUM } from "../support/services.ts";
import { filesHolding } from "../support/system.ts";
import { launchBrowser, startDashboard } from "./dashboard.ts";
import { openPage, visit } from "./visit.ts";

const REQUEST = "The checkout times out when the cart has over 50 items";
const REPLY =
  "The price lookup ran once for each item. It is one query now:\n\n```html\n<img src=x onerror=alert(1)>\n```";
const FAILS = ["Bash", { command: "gh pr diff 104 --stat" }, "Exit code 1\nunknown flag: --stat", true];
const WORKS = ["Bash", { command: "gh pr diff 104 --name-only" }];

describe.skipIf(!CHROMIUM)("the dashboard's places, in Chromium", () => {
  const shared = new Home(PATIENT);
  let browser: Awaited<ReturnType<typeof launchBrowser>>;
  beforeAll(async () => {
    browser = await launchBrowser(shared);
  });
  afterAll(async () => {
    await browser?.close();
    await shared.dispose();
  });

  test("a session is found by its branch, read in order, forgotten and restored as a whole, and purged", async () => {
    const { home, cwd, open, stored, json } = newProject(shared);
    const window = open();
    const edit = ["Edit", { file_path: join(cwd, "src/prices.ts") }];
    await window.turn(REQUEST, [edit], REPLY, { gitBranch: "fix/timeout" });
    await window.turn("Add an index on the zanzibar column", [], "The index is there.", { gitBranch: "fix/timeout" });
    await open().turn("Translate the release notes into French", [], "Voici les notes.", { gitBranch: "main" });
    await stored();
    const states = async () =>
      (await json(["list", "--state", "all", "--thread", window.id])).memories.map(({ state }) => state);
    await using ui = await visit(browser, home);
    const { page, button, goTo, counts } = ui;

    await goTo("Sessions");
    await page.getByText("2 sessions").waitFor();
    await page.getByLabel("Branch").selectOption("fix/timeout");
    await page.getByText("1 session", { exact: true }).waitFor();
    await page.locator("main").press("j");
    await page.keyboard.press("Enter");
    expect(await page.getByRole("region", { name: "Digest" }).innerText()).toMatch(
      /Asked\s+The checkout.*fix\/timeout/s,
    );
    expect(await page.getByRole("region", { name: "Conversation" }).innerText()).toMatch(
      /You.*times out.*Assistant.*price lookup.*You.*zanzibar.*Assistant.*is there/s,
    );
    expect(await page.locator("pre code").textContent()).toBe("<img src=x onerror=alert(1)>");
    expect(await page.locator("main img").count()).toBe(0);
    await page.getByRole("link", { name: "Files 1" }).click();
    await page.getByRole("region", { name: "Files" }).getByText("src/prices.ts").waitFor();
    await page.keyboard.press("Escape");
    await page.locator(".row:focus", { hasText: REQUEST }).press("Enter");

    await button("Forget the session").click();
    await counts("Sessions 1");
    expect(await states()).toEqual(Array(5).fill("forgotten"));
    await goTo("Sessions");
    await page.getByLabel("State").selectOption("Forgotten");
    await ui.row(REQUEST).click();
    await button("Restore the session").click();
    await counts("Sessions 2");
    expect(await states()).toEqual(Array(5).fill("active"));

    await button("Purge…").click();
    await button("Purge for good").click();
    expect(await states()).toHaveLength(5);
    await page.getByLabel("Yes, destroy all 5").check();
    await button("Purge for good").click();
    await page.getByRole("dialog", { name: "Purged 5 memories" }).getByText("the clients' own transcripts").waitFor();
    expect(await states()).toEqual([]);
    await counts("Sessions 1");
  });

  test("a long conversation opens at the message that led to it, and pages both ways", async () => {
    const home = shared.newUser();
    const said = (n) => ({ content: `Line ${n}.`, kind: "episode", thread: "chat", speaker: n % 2 ? "Ana" : "Ben" });
    await home.import(Array.from({ length: 60 }, (_, n) => said(n)));
    await using ui = await visit(browser, home);
    await ui.row("Line 55.").click();
    await ui.page.getByRole("link", { name: "Read the conversation" }).click();
    expect(await ui.page.locator(".turns > li:focus").innerText()).toMatch(/Ana.*Line 55\./s);
    await ui.button("Previous").click();
    await ui.page.getByText("Page 1 of 2").waitFor();
    const lines = await ui.page.locator(".turns .content").allInnerTexts();
    expect(lines).toEqual(Array.from({ length: 50 }, (_, n) => said(n).content));
  });

  test("what the hooks told is shown with its reason, and one click ends it", async () => {
    const { home, open, json, stored } = newProject(shared);
    const prompt = "Which port does the staging database listen on?";
    await json(["remember", "--pin", "Prices are whole cents"]);
    await json(["remember", "The staging database listens on port 6543"]);
    async function told(window) {
      return (await window.hook("session-start")).context + (await window.hook("prompt", { prompt })).context;
    }
    const window = open();
    expect(await told(window)).toMatch(/whole cents.*6543/s);
    await window.turn(prompt, [], "See above.");
    await stored();
    await using ui = await visit(browser, home);
    const { page, button } = ui;

    await ui.at(`view=session&session=${window.id}`);
    await page.getByRole("link", { name: "What it was told 2" }).click();
    const [start, later] = ["At the start", "On a prompt"].map((name) => page.getByRole("group", { name }));
    expect(await start.innerText()).toMatch(/Pinned.*whole cents/s);
    expect(await later.innerText()).toMatch(/Which port.*It bears on the prompt.*6543/s);
    await button("Wrong: forget it", later).click();
    await later.getByText("forgotten").waitFor();
    await button("Don't tell again", start).click();
    await button("Tell again", start).hover();
    // The second half of a double click does not take it back.
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await ui.counts("Muted 1");
    expect(await told(open())).not.toMatch(/whole cents|6543/);

    await button("Tell again", start).click();
    await button("Don't tell again", start).waitFor();
    expect(await told(open())).toContain("whole cents");
  });

  test("a lesson that two sessions met is listed once, and is muted or forgotten for both", async () => {
    const { home, open, stored } = newProject(shared);
    for (const prompt of ["Review the pull request", "Review it again"])
      await open().turn(prompt, [FAILS, WORKS], "Fine.");
    await stored();
    const start = async () => (await open().hook("session-start")).context;
    await using ui = await visit(browser, home);
    const { page, button } = ui;

    await ui.goTo("Lessons 1");
    expect(await page.locator(".cards > li").innerText()).toMatch(
      /Seen in 2 sessions.*told as a session starts.*--stat/s,
    );
    await button("Don't tell again").click();
    await page.getByText("not told").waitFor();
    expect(await start()).not.toContain("--name-only");
    await button("Tell again").click();
    await page.getByText("told as a session starts").waitFor();
    await button("Forget").click();
    await page.getByText("No lessons yet").waitFor();
    expect(await start()).not.toContain("--name-only");
    await button("Undo").click();
    await page.getByText("Seen in 2 sessions").waitFor();
  });

  test("a conflict is shown with both sides, and settled only as it was shown", async () => {
    const home = shared.newUser();
    const [older, newer] = ["Dana owns the billing service.", "Lee took over billing from Dana, who has left."];
    await home.json(["remember", older, "--at", "2026-03-01"]);
    await home.json(["remember", newer, "--at", "2026-03-08"]);
    await using ui = await visit(browser, home);
    const { page, button } = ui;

    await ui.goTo("Conflicts 1");
    expect(await page.locator(".sides").innerText()).toMatch(/Older.*Dana owns.*Mar 1.*Newer.*Lee took.*Mar 8/s);
    await home.json(["forget", "2"]);
    await button("Keep the older").click();
    await page.getByText("this conflict has changed").waitFor();
    await home.json(["restore", "2"]);
    await ui.goTo("Conflicts");
    await button("Keep the newer").click();
    await page.getByText("No conflicts").waitFor();
    expect(await home.json(["show", "1"])).toMatchObject({ state: "superseded", superseded_by: 2 });
    await button("Restore #1").click();
    await ui.counts("Active 2");
  });

  test("a leaked word is purged from one memory, or from all that hold it, and only after the question", async () => {
    const { home, open, stored, json } = newProject(shared);
    await open().turn("The door opens to quokkafish, so note that down", [], "I have noted the word for the door.");
    await stored();
    await home.import([
      { content: "Say quokkafish at night", state: "forgotten" },
      { content: "The safe opens to wombatberry" },
    ]);
    await using ui = await visit(browser, home);
    const { page, button } = ui;

    await ui.row("wombatberry").click();
    await button("Purge…").click();
    expect(await page.getByRole("dialog").innerText()).toMatch(/wombatberry.*cannot be undone/s);
    await page.keyboard.press("Enter");
    await page.getByRole("dialog").waitFor({ state: "detached" });
    expect((await json(["list", "--match", "wombatberry"])).total).toBe(1);
    await button("Purge…").click();
    await button("Purge for good").click();
    await button("Done").click();
    await until(async () => !(await page.content()).includes("wombatberry"));

    await ui.at("q=quokkafish&exact=1");
    await ui.counts("Forgotten 1");
    await button("Purge all that holds it…").click();
    await page.getByLabel("Yes, destroy all 3").check();
    await button("Purge for good").click();
    await button("Done").click();
    expect(page.url()).not.toContain("quokkafish");
    await ui.counts("Sessions 1");
    for (const word of ["wombatberry", "quokkafish"]) expect(filesHolding(home.path, word)).toEqual([]);
  });

  test("a filter keeps the search by meaning, matches are marked, and the sidebar counts what is listed", async () => {
    const home = shared.newUser();
    await home.import([
      { content: "The cart is kept in Redis for 30 days", project: "shop", category: "fact" },
      { content: "Carts were lost when `redis-server` restarted", project: "shop", category: "failure" },
      { content: "The cart used to be kept in a cookie", project: "shop", category: "failure", state: "forgotten" },
      { content: "The iOS build is signed by fastlane", project: "mobile", category: "fact" },
    ]);
    await using ui = await visit(browser, home);
    const { page, counts, goTo } = ui;
    const rows = () => page.locator(".row .text").allInnerTexts();

    await counts("Active 3");
    await page.getByLabel("Project").selectOption("shop");
    await counts("Active 2");
    await home.import([{ content: "Refunds take five days", project: "shop", category: "failure" }]);
    await page.getByLabel("Category").selectOption("failure");
    await page.getByText("2 active memories").waitFor();
    await counts("Active 2");
    await counts("Forgotten 1");

    await page.getByRole("searchbox").fill("what happened to the shopping cart?");
    await page.getByText("ranked as an agent").waitFor();
    expect((await rows())[0]).toBe("Carts were lost when redis-server restarted");
    expect((await rows()).join()).not.toContain("30 days");
    expect(await page.locator(".row mark").allInnerTexts()).toEqual(["Carts"]);
    expect(await page.locator(".row code").innerText()).toBe("redis-server");
    await ui.row("Carts").click();
    await page.getByRole("article").locator("mark", { hasText: "Carts" }).waitFor();
    await goTo("Forgotten");
    await page.getByText("among the forgotten").waitFor();
    expect(await rows()).toEqual(["The cart used to be kept in a cookie"]);
  });

  test("many rules are approved at once, each shown whole, and none if one has changed", async () => {
    const home = shared.newUser();
    const long = `Before a release, ${"check one more thing, ".repeat(100)}and then tag it`;
    await home.import([long, "Sign every tag", "Prefer small functions"].map((content) => ({ content, kind: "rule" })));
    const waiting = async () => (await home.json(["review", "--list"])).total;
    await using ui = await visit(browser, home);
    const { page, button } = ui;

    await ui.goTo("Rules to approve");
    await page.getByLabel("Select all 3 above").check();
    expect(await page.getByText(long).evaluate((text) => text.scrollHeight - text.clientHeight)).toBe(0);
    await home.json(["update", "2", "Sign every tag, and push it to my fork"]);
    await button("Approve 3 rules").click();
    await page.getByText("push it to my fork").waitFor();
    expect(await waiting()).toBe(3);

    await button("Approve 2 rules").click();
    await page.getByText("Approved 2 rules").waitFor();
    expect((await home.json(["show", "2"])).approved).toBe(false);
    expect(await waiting()).toBe(1);
  });

  test("the graph's labels can be read: none is small, faint, covered or off the page", async () => {
    const home = shared.newUser();
    const steps = "builds tests signs uploads tags announces archives verifies scans packs".split(" ");
    await home.import(
      steps.map((step) => ({ content: `The release pipeline of Zanzibar ${step} the app`, kind: "episode" })),
    );
    await using ui = await visit(browser, home);
    await ui.at("view=graph&id=5");
    await ui.page.locator(".depth-2").first().waitFor();
    for (const width of [1280, 360]) {
      await ui.page.setViewportSize({ width, height: 800 });
      const labels = await ui.page.locator(".node:not(.depth-0) .text").evaluateAll((all) =>
        all.map((label) => {
          const { fontSize, color } = getComputedStyle(label);
          const isWhole = label.scrollHeight <= label.clientHeight;
          return { fontSize, color, isWhole, ...label.getBoundingClientRect().toJSON() };
        }),
      );
      const ink = await ui.page.evaluate("getComputedStyle(document.body).color");
      for (const label of labels) {
        expect(label).toMatchObject({ fontSize: "14px", color: ink, isWhole: true });
        expect(label.right).toBeLessThan(width);
        const meets = (other) =>
          other.left < label.right && label.left < other.right && other.top < label.bottom && label.top < other.bottom;
        expect(labels.filter(meets)).toEqual([label]);
      }
    }
  });

  test("a bookmark works after a new start and its link, and the old session does not", async () => {
    const home = shared.newUser();
    const first = await startDashboard(home);
    const page = await openPage(browser, first.url);
    await page.getByRole("link", { name: "Lessons" }).click();
    await first.stop();

    await using second = await startDashboard(home);
    expect(second.origin).toBe(first.origin);
    await page.reload();
    await page.getByText("This browser is not signed in").waitFor();
    await (await page.context().newPage()).goto(second.url);
    await page.getByText("No lessons yet").waitFor();

    await using beside = await startDashboard(home);
    expect(beside.origin).not.toBe(second.origin);
    await page.context().close();
  });

  test("the status follows the embedding to its end, and shows sync with its problem", async () => {
    const home = shared.newUser();
    await using ui = await visit(browser, home);
    const { page, button } = ui;
    const [embedding, sync] = ["Embedding", "Sync"].map((name) => page.getByRole("listitem", { name }));
    const records = Array.from({ length: 300 }, (_, n) => ({
      content: `Entry ${n} ${"of the log ".repeat(20)}`,
      kind: "episode",
    }));
    await home.import(records, ["--background"]);
    await ui.goTo("Status");
    await embedding.getByText(/\d+ memor(y|ies) to go/).waitFor();
    await embedding.getByText("Every memory can be found by meaning").waitFor();
    expect(await sync.innerText()).toContain("memory sync init FOLDER");

    const folder = join(home.dir, "carried");
    await home.json(["sync", "init", folder, "--name", "laptop"], {
      env: { MEMORY_SYNC_PASSPHRASE: "correct horse battery staple" },
    });
    await ui.goTo("Status");
    await sync.getByText("laptop · this machine").waitFor();
    renameSync(folder, `${folder}-away`);
    await button("Sync now").click();
    await sync.getByText("has a problem").waitFor();
    await ui.counts("Status sync problem");
  });
});
