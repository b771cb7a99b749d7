/**
 * Draws docs/dashboard.png from made-up sessions, which go through the real hooks. It needs dist/memory and Chromium,
 * and uses pngquant if it can.
 */
import { join } from "node:path";
import { DAY } from "../core/forgetting/strength.ts";
import { PATIENT, projectIn } from "../tests/clients/window.ts";
import { Home } from "../tests/support/home.ts";
import { git } from "../tests/support/system.ts";
import { launchBrowser, startDashboard } from "../tests/web/dashboard.ts";
import { ROOT } from "./paths.ts";

const PICTURE = join(ROOT, "docs/dashboard.png");
const BRANCH = "fix/checkout-timeout";

await using home = new Home({ ...PATIENT, MEMORY_USER: "dana" });
const { cwd, json, open, stored } = projectIn(home, "shop");
git(cwd, "init", "-q", "-b", BRANCH);

const daysAgo = (days: number): string => new Date(Date.now() - days * DAY).toISOString();
const edit = (file: string): unknown[] => ["Edit", { file_path: join(cwd, file) }];
const todo = (content: string): unknown[] => ["TodoWrite", { todos: [{ content, status: "pending" }] }];
const MIGRATES = [
  ["Bash", { command: "make migrate" }, "Exit code 2\nerror: DATABASE_URL is not set", true],
  ["Bash", { command: "dotenv run make migrate" }],
];

const EARLIER: [days: number, branch: string, request: string, calls: unknown[][], reply: string][] = [
  [
    9,
    "feat/gift-cards",
    "Add a table for gift cards",
    MIGRATES,
    "The `gift_cards` table is there, with its migration.",
  ],
  [
    6,
    "main",
    "Why is the search page slow on phones?",
    [],
    "It loads every facet at once. They can be loaded on demand.",
  ],
  [
    4,
    "feat/refunds",
    "Store the reason for each refund",
    MIGRATES,
    "Refunds have a `reason` column now, which is required.",
  ],
  [
    1,
    BRANCH,
    "The checkout times out when the cart has over 50 items",
    [edit("src/cart/prices.ts"), todo("Add an index on `cart_items.cart_id`")],
    "The price lookup ran once for each item. It is one query now.",
  ],
];
for (const [days, gitBranch, request, calls, reply] of EARLIER) {
  await open().turn(request, calls, reply, { gitBranch, timestamp: daysAgo(days) });
}
await json(["remember", "Dana owns the billing service.", "--at", daysAgo(40)]);
await json(["remember", "Lee took over billing from Dana, who has left.", "--at", daysAgo(3)]);
await stored();

const today = open();
await today.hook("session-start");
const outcome = "The index is built concurrently, so it locks nothing. A cart of 200 items checks out in 90 ms.";
await today.turn("Finish the checkout fix, and add the missing index", [edit("db/0042_index.sql")], outcome, {
  gitBranch: BRANCH,
});
await json(["remember", "--kind", "rule", "Add indexes concurrently."]);
await stored();

await using dashboard = await startDashboard(home);
await using browser = await launchBrowser(home);
const page = await browser.newPage({ viewport: { width: 1160, height: 880 }, deviceScaleFactor: 1.25 });
await page.goto(dashboard.url);
await page.getByRole("searchbox").waitFor();
await page.goto(`${dashboard.origin}/#view=session&session=${today.id}&part=told`);
await page.getByText("Where this branch was left").waitFor();
await page.getByRole("link", { name: "Sessions 5" }).waitFor();
await page.screenshot({ path: PICTURE, animations: "disabled" });
if (Bun.which("pngquant")) Bun.spawnSync(["pngquant", "--force", "--strip", "--output", PICTURE, PICTURE]);
