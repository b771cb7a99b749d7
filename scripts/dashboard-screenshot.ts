/** Draws docs/dashboard.png from made-up memories. It needs dist/memory and Chromium, and uses pngquant if it can. */
import { join } from "node:path";
import { DAY } from "../core/forgetting/strength.ts";
import type { MemoryRecord } from "../core/model/records.ts";
import { Home } from "../tests/support/home.ts";
import { launchBrowser, startDashboard } from "../tests/web/dashboard.ts";
import { ROOT } from "./paths.ts";

const PICTURE = join(ROOT, "docs/dashboard.png");
const QUERY = "how do we deploy to production?";

type Sample = [content: string, daysOld: number, fields?: Partial<MemoryRecord>];

const SAMPLES: Sample[] = [
  [
    "Production deploys go out from the release branch with `make deploy`, once the staging smoke tests pass.",
    34,
    { importance: 0.7, recall_count: 2, category: "strategy" },
  ],
  [
    "Never deploy to production on a Friday afternoon, or in the week of a sale.",
    58,
    { kind: "rule", approved: true, importance: 0.9 },
  ],
  [
    "To roll back a production deploy, run `make rollback`. It restores the last image, but not the database.",
    21,
    { importance: 0.8, pinned: true },
  ],
  [
    "The last production deploy failed because a migration locked the orders table. Add indexes concurrently.",
    12,
    { category: "failure", importance: 0.8 },
  ],
  [
    "Database migrations run in their own job before the deploy, so each must work with the old code too.",
    40,
    { importance: 0.7, recall_count: 3 },
  ],
  ["Production is deployed as a canary: 5% of traffic for ten minutes, then the rest.", 9, { importance: 0.6 }],
  ["Staging deploys by itself on every merge to main.", 45, { recall_count: 1 }],
  ["Post the changelog in #releases after each production deploy.", 2, { kind: "rule" }],
  [
    "Can you deploy the checkout fix to production? Staging looked fine this morning.",
    3,
    { kind: "episode", speaker: "Dana", thread: "checkout", origin: "captured" },
  ],
  ["Production secrets live in Vault, and the deploy job reads them at start.", 27, { importance: 0.7 }],
  ["The staging smoke tests take about four minutes, and need the payment sandbox.", 18],
  ["Prices are stored as whole cents, never as floats.", 70, { importance: 0.9, pinned: true }],
  ["Run the linter before every commit.", 1, { kind: "rule" }],
  ["The cart is kept in Redis for 30 days.", 25],
  ["Product images are resized by the CDN, not at upload.", 31],
  ["The checkout test is flaky when the clock crosses midnight UTC.", 60, { category: "failure", state: "faded" }],
  ["The search page uses the old facet API.", 80, { state: "faded" }],
  ["The staging database listens on port 5432.", 66, { state: "superseded" }],
  ["The staging database listens on port 6543.", 14],
  ["The spring sale banner is behind the flag spring_sale.", 50, { state: "forgotten" }],
  ["The iOS build is signed by fastlane match.", 16, { project: "mobile" }],
  ["Offline orders are queued in SQLite and sent when the network returns.", 8, { project: "mobile" }],
  ["Dana prefers small pull requests, with the tests in the same commit.", 90, { project: null, importance: 0.8 }],
];

function recordOf([content, daysOld, fields]: Sample): MemoryRecord {
  const before = (days: number): string => new Date(Date.now() - days * DAY).toISOString();
  const times = { created_at: before(daysOld), last_accessed_at: before(fields?.state ? daysOld : daysOld / 3) };
  return { content, project: "shop", origin: "agent", ...times, ...fields };
}

await using home = new Home({ MEMORY_USER: "dana" });
await home.import(SAMPLES.map(recordOf), ["--trust"]);
await using dashboard = await startDashboard(home);
await using browser = await launchBrowser(home);
const page = await browser.newPage({ viewport: { width: 1440, height: 860 }, deviceScaleFactor: 1.25 });
await page.goto(dashboard.url);
await page.getByRole("searchbox").fill(QUERY);
await page.getByText("ranked as an agent").waitFor();
await page.getByRole("link", { name: SAMPLES[0][0] }).click();
await page.getByText("Why it ranks here").waitFor();
await page.screenshot({ path: PICTURE, animations: "disabled" });
if (Bun.which("pngquant")) Bun.spawnSync(["pngquant", "--force", "--strip", "--output", PICTURE, PICTURE]);
