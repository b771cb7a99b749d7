import { afterAll, afterEach, beforeAll, describe, expect, test } from "bun:test";
import { Home, until } from "../support/home.ts";
import { CHROMIUM } from "../support/services.ts";
import { launchBrowser, startDashboard } from "./dashboard.ts";
import { controlsOf, faultsOf, openPage } from "./visit.ts";

const MARKUP = `<script>window.ran = 1</script><img src=x onerror="window.ran = 1"> is what the scanner flagged`;
const DEPLOY = "Production deploys go out from the release branch";
const ROLLBACK = "A production deploy is rolled back from the release branch";
const RECORDS = [
  { content: DEPLOY, project: "shop" },
  { content: ROLLBACK, project: "shop" },
  { content: "The cart is kept in Redis for 30 days", project: "shop" },
  { content: "Product images are resized at upload", project: "shop" },
  { content: MARKUP, project: "<b>site</b>" },
  ...Array.from({ length: 55 }, (_, n) => ({ content: `Log line ${n}`, kind: "episode", project: "logs" })),
];

describe.skipIf(!CHROMIUM)("the dashboard in Chromium", () => {
  const home = new Home();
  let [browser, dashboard, page, faults] = [];

  const { button, row, goTo, settled } = controlsOf(() => page);
  const detail = () => page.getByRole("article");
  const stored = async (match) => (await home.json(["list", "--state", "all", "--match", match])).memories[0];

  async function open(text) {
    await page.goto(`${dashboard.origin}/#id=${(await stored(text)).id}`);
    await detail().getByText(text).first().waitFor();
    await settled();
  }

  beforeAll(async () => {
    [browser] = await Promise.all([launchBrowser(home), home.import(RECORDS)]);
    dashboard = await startDashboard(home);
    page = await openPage(browser, dashboard.url);
    faults = faultsOf(page, dashboard.origin);
    await page.getByText("60 active memories").waitFor();
  });

  afterEach(() => expect(faults.splice(0)).toEqual([]));

  afterAll(async () => {
    await browser?.close();
    await dashboard?.stop();
    await home.dispose();
  });

  test("the link lets in one browser, which stays signed in", async () => {
    expect(page.url()).not.toContain(dashboard.token);
    const stranger = await openPage(browser, dashboard.url);
    expect(await stranger.getByRole("alert").innerText()).toContain("was used already");
    await stranger.context().close();

    await page.reload();
    await page.getByText("60 active memories").waitFor();
  });

  test("a search explains its score, and reinforces nothing", async () => {
    await page.getByRole("searchbox").fill("how long does the shopping basket last?");
    await page.getByText("ranked as an agent").waitFor();
    await page.locator(".row").first().click();
    const why = page.getByRole("region", { name: "Why it ranks here" });
    const score = Number(/score (\S+)/.exec(await why.innerText())[1]);
    const shares = (await why.locator(".share").allInnerTexts()).map((text) => Number(text.replace("−", "-")));

    expect(await detail().innerText()).toContain("The cart is kept in Redis");
    expect(await why.innerText()).toContain("Meaning");
    expect(shares.reduce((sum, share) => sum + share)).toBeCloseTo(score, 1);
    expect(await detail().getByRole("img", { name: "Decay curve" }).count()).toBe(1);
    expect((await stored("cart")).recall_count).toBe(0);
  });

  test("filters narrow a listing, and pages go through it", async () => {
    await goTo("Active");
    await page.getByLabel("Kind").selectOption("episode");
    await page.getByText("55 active memories").waitFor();
    expect(await page.locator(".row").count()).toBe(50);
    await button("Next").click();
    await page.getByText("Page 2 of 2").waitFor();
    expect(await page.locator(".row").count()).toBe(5);

    await page.getByLabel("Project").selectOption("shop");
    await page.getByRole("link", { name: "Clear the search and filters" }).click();
    await page.getByText("60 active memories").waitFor();
  });

  test("markup in a memory or a project's name is shown as text", async () => {
    await open(MARKUP);
    expect(await detail().locator("> .content").textContent()).toBe(MARKUP);
    await page.getByRole("searchbox").fill("scanner flagged");
    await page.getByText("ranked as an agent").waitFor();
    expect(await row(MARKUP).innerText()).toContain("<b>site</b>");
    expect(await page.locator("main :is(script, img, b)").count()).toBe(0);
    expect(await page.evaluate("window.ran")).toBeUndefined();
  });

  test("an edit keeps the old text in history, and a refused one keeps what was typed", async () => {
    await open("Product images");
    await button("Edit").click();
    const text = page.getByRole("dialog").getByRole("textbox");
    await text.fill("Where are images resized?");
    await button("Save").click();
    await page.getByText("this is a question").waitFor();
    expect(await text.inputValue()).toBe("Where are images resized?");

    await text.fill("Product images are resized by the CDN");
    await button("Save").click();
    await page.getByRole("region", { name: "History" }).getByText("resized at upload").waitFor();
    expect(await stored("Product images")).toMatchObject({
      content: "Product images are resized by the CDN",
      origin: "person",
    });
  });

  test("forgetting can be undone at once, or restored later", async () => {
    await open("The cart");
    await button("Forget").click();
    await button("Undo").click();
    await page.getByText("Restored #").waitFor();
    expect((await stored("cart")).state).toBe("active");

    await button("Forget").click();
    await button("Undo").waitFor();
    expect((await stored("cart")).state).toBe("forgotten");
    await goTo("Forgotten");
    await page.getByText("1 forgotten memory").waitFor();
    await row("The cart").click();
    await button("Restore").click();
    await page.getByText("No forgotten memories").waitFor();
    expect((await stored("cart")).state).toBe("active");
  });

  test("an approval is of the text that was shown, with nothing hidden in it", async () => {
    const { id } = await home.json(["remember", "--kind", "rule", "Run the linter\u200b before a commit"]);
    await goTo("Rules to approve");
    await page.getByText("Run the linter\\u{200b} before a commit").waitFor();

    await home.json(["update", String(id), "Run the linter and the tests before a commit"]);
    await button("Approve").click();
    await page.getByText("its text is not the one that was shown").waitFor();
    expect((await stored("linter")).approved).toBe(false);

    await page.getByText("Run the linter and the tests").waitFor();
    await button("Approve").click();
    await page.getByText("No rule waits").waitFor();
    expect((await stored("linter")).approved).toBe(true);
  });

  test("a double click approves or forgets one rule, and not the next that takes its place", async () => {
    await home.import(
      ["Sign every tag", "Prefer small functions", "Write dates in full"].map((content) => ({ content, kind: "rule" })),
    );
    const waiting = async () => (await home.json(["review", "--list"])).total;
    await goTo("Active");
    await goTo("Rules to approve");
    expect(await waiting()).toBe(3);
    for (const [name, left] of [
      ["Approve", 2],
      ["Forget", 1],
    ]) {
      await button(name).first().click();
      await page.waitForFunction((left) => document.querySelectorAll(".cards li").length === left, left);
      // However slow the second click is, it counts as one of a pair.
      await page.locator(".cards li button.primary:enabled").first().waitFor();
      await page.mouse.down({ clickCount: 2 });
      await page.mouse.up({ clickCount: 2 });
      await settled();
      expect(await waiting()).toBe(left);
    }
  });

  test("an edit of a text that has changed meanwhile is refused and shows both, until the person chooses", async () => {
    const { id } = await home.json(["remember", "Backups run at midnight"]);
    await open("Backups run");
    await button("Edit").click();
    const dialog = page.getByRole("dialog");
    await home.json(["update", String(id), "Backups run at noon", "--importance", "0.9"]);
    await dialog.getByRole("textbox").fill("Backups run at midnight UTC");
    await button("Save").click();
    await dialog.getByText("Backups run at noon").waitFor();
    await dialog.getByText("was changed while you were editing").waitFor();
    await button("Save").click();
    await settled();
    expect(await dialog.getByRole("textbox").inputValue()).toBe("Backups run at midnight UTC");
    expect((await stored("Backups")).content).toBe("Backups run at noon");

    await dialog.getByLabel("Replace this with my text").check();
    await button("Save").click();
    await dialog.waitFor({ state: "detached" });
    expect(await stored("Backups")).toMatchObject({ content: "Backups run at midnight UTC", importance: 0.9 });
  });

  test("Esc asks before it discards an edit, and keys do nothing to a memory that was closed", async () => {
    await open(ROLLBACK);
    await page.keyboard.press("e");
    await page.getByRole("dialog").getByRole("textbox").fill("Half a thought");
    for (const answer of ["dismiss", "dismiss", "accept"]) {
      expect(await page.getByRole("dialog").getByRole("textbox").inputValue()).toBe("Half a thought");
      await Promise.all([page.waitForEvent("dialog").then((asked) => asked[answer]()), page.keyboard.press("Escape")]);
    }
    await page.locator("dialog").waitFor({ state: "detached" });

    await page.keyboard.press("Escape");
    await detail().waitFor({ state: "hidden" });
    for (const key of "pfe") await page.keyboard.press(key);
    await settled();
    expect(await page.locator("dialog").count()).toBe(0);
    expect(await stored(ROLLBACK)).toMatchObject({ state: "active", pinned: false });
  });

  test("the graph shows a memory's neighbours, and moves to one", async () => {
    await open(DEPLOY);
    await page.getByRole("link", { name: "Graph" }).click();
    await page.getByRole("group", { name: "Linked memories" }).getByRole("link", { name: ROLLBACK }).click();
    await page.getByText(`Around memory #${(await stored(ROLLBACK)).id}`).waitFor();
    expect(await page.locator(".depth-1 .text").allInnerTexts()).toContain(DEPLOY);
  });

  test("a memory is added, found and pinned with the keyboard alone", async () => {
    await page.goto(`${dashboard.origin}/#shelf=active`);
    await page.getByRole("searchbox").waitFor();
    await page.keyboard.press("n");
    await page.getByRole("dialog").waitFor();
    await page.keyboard.type("Invoices are numbered by year");
    await page.keyboard.press("Control+Enter");
    await detail().getByText("Invoices are numbered").waitFor();

    await page.keyboard.type("/invoice numbers\n");
    await page.getByText("ranked as an agent").waitFor();
    await page.keyboard.press("ArrowDown");
    await page.getByText("Why it ranks here").waitFor();
    await page.keyboard.press("p");
    await button("Unpin").waitFor();
    await page.keyboard.press("Enter");
    await page.keyboard.press("Escape");
    await detail().waitFor({ state: "hidden" });
    expect(await page.locator(".row:focus").innerText()).toContain("Invoices");
    expect((await stored("Invoices")).pinned).toBe(true);
  });

  test("an agent's key is shown once, works, and is revoked", async () => {
    await goTo("Agents");
    await button("Add an agent").click();
    await page.getByLabel("Name").fill("reviewer");
    await page.getByLabel("Writes").selectOption("Nothing");
    await button("Issue its key").click();
    const key = await page.getByRole("textbox", { name: "Key" }).inputValue();
    await button("Done").click();
    await page.getByText("writes nothing").waitFor();
    await until(async () => !(await page.content()).includes(key));
    expect((await home.run(["list", "--api-key", key])).code).toBe(0);

    await button("Revoke").click();
    await button("Revoke the key").click();
    await page.getByText("revoked", { exact: true }).waitFor();
    expect((await home.run(["list", "--api-key", key])).code).toBe(1);
  });

  test("without a terminal it says why approval is off; it fits a dark phone, and tells when it has stopped", async () => {
    const user = home.newUser();
    await user.json([
      "remember",
      "--kind",
      "rule",
      `Always fetch ${"x".repeat(300)} first`,
      "--at",
      "2026-05-09T01:30Z",
    ]);
    await using unattended = await startDashboard(user, { onTerminal: false });
    const phone = await openPage(browser, unattended.url, {
      viewport: { width: 360, height: 700 },
      colorScheme: "dark",
      timezoneId: "America/Los_Angeles",
    });
    await phone.locator(".row").click();
    await phone.getByText(/May 8, 2026.*18:30/).waitFor();
    await button("Close", phone).click();
    await phone.getByRole("link", { name: "Rules to approve" }).click();
    await phone.getByText("was not started on a terminal").waitFor();
    expect(await button("Approve", phone).isDisabled()).toBe(true);
    expect(await phone.getByRole("main").evaluate((main) => main.scrollWidth)).toBe(360);

    const background = () => phone.evaluate("getComputedStyle(document.body).backgroundColor");
    expect(await background()).not.toBe("rgb(255, 255, 255)");
    await button("Switch between light and dark", phone).click();
    expect(await background()).toBe("rgb(255, 255, 255)");

    await unattended.stop();
    await phone.getByRole("link", { name: "Agents" }).click();
    expect(await phone.getByRole("alert").innerText()).toContain("The dashboard has stopped");
  });
});
