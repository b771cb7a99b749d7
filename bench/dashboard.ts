import { parseArgs } from "node:util";
import type { Browser, Page } from "playwright-core";
import { lessonRef } from "../core/capture/lessons/lesson-keys.ts";
import { isoTime } from "../core/dates.ts";
import { DIGEST_REF } from "../core/model/memory.ts";
import type { MemoryRecord, TransferRecord } from "../core/model/records.ts";
import type { Home } from "../tests/support/home.ts";
import { launchBrowser, startDashboard } from "../tests/web/dashboard.ts";
import { filled, sentence } from "./filled-home.ts";
import { Report } from "./speed/report.ts";
import { interleaved } from "./speed/timing.ts";

const SMALL = 1000;
/** How many memories each session accounts for. */
const SESSION = 50;
const STARTED = Date.now() - 7 * 86_400_000;

/** Each place's address, and something that it shows only once it has its content. */
const PLACES: Record<string, [fragment: string, shows: string]> = {
  Memories: ["shelf=active", ".row"],
  "Memories, filtered": ["project=project-1&kind=episode&order=strength", ".row"],
  Forgotten: ["shelf=forgotten", ".row"],
  "A memory": ["id=10", ".curve"],
  Graph: ["view=graph&id=10", ".depth-2"],
  Sessions: ["view=sessions", ".outcome"],
  "A session": ["view=session&session=session-7", ".turns li"],
  Lessons: ["view=lessons", ".cards li"],
  Conflicts: ["view=conflicts", ".sides"],
  "Rules to approve": ["view=review", ".rules li"],
  Agents: ["view=agents", ".empty"],
  Status: ["view=status", ".cards li"],
  "A search by meaning": ["q=ticket+120", ".row"],
};

/** The page has opened a place when all its requests are answered, the sidebar's too, and it is laid out. */
const TIMER = `
  const pending = new Set();
  const send = fetch;
  window.fetch = (...request) => {
    const answer = send(...request).then(async (response) => {
      const body = await response.json();
      return { ok: response.ok, json: async () => body };
    });
    pending.add(answer);
    return answer.finally(() => pending.delete(answer));
  };
  window.timeOpening = async (fragment, shows) => {
    const start = performance.now();
    await new Promise((resolve) => {
      addEventListener("hashchange", resolve, { once: true });
      location.hash = fragment;
    });
    do {
      await Promise.all(pending);
      await scheduler.yield();
    } while (pending.size > 0 || document.querySelector("[aria-busy]"));
    if (!document.querySelector(shows)?.getBoundingClientRect().height) throw new Error(fragment + " shows no " + shows);
    return performance.now() - start;
  };`;

/** How long each place of the dashboard takes to open in Chromium, in a small store and in a large one. */
export async function run(args: string[]): Promise<void> {
  const options = { size: { type: "string", default: "100000" }, rounds: { type: "string", default: "15" } } as const;
  const { values } = parseArgs({ args, options });
  const size = Number(values.size);
  await using small = await filled(SMALL, recordOf, conflictsOf(SMALL));
  await using large = await filled(size, recordOf, conflictsOf(size));
  await using browser = await launchBrowser(small);
  await using few = await visit(browser, small);
  await using many = await visit(browser, large);

  const report = new Report();
  for (const [name, place] of Object.entries(PLACES)) {
    const elsewhere = name === "Agents" ? PLACES.Status : ["view=agents&page=1", ".empty"];
    const opening = (page: Page) => async (): Promise<number> => {
      await page.evaluate(`timeOpening(...${JSON.stringify(elsewhere)})`);
      return page.evaluate(`timeOpening(...${JSON.stringify(place)})`);
    };
    const times = await interleaved(Number(values.rounds), { small: opening(few.page), large: opening(many.page) });
    report.times({ [`${name}, ${SMALL}`]: times.small, [`${name}, ${size}`]: times.large });
    report.target(`${name}: ${size} ÷ ${SMALL}`, times.large.median / times.small.median, "≤", 3);
  }
  report.print();
  if (report.missed > 0) process.exitCode = 1;
}

async function visit(browser: Browser, home: Home): Promise<AsyncDisposable & { page: Page }> {
  const dashboard = await startDashboard(home);
  const page = await browser.newPage();
  await page.addInitScript(TIMER);
  await page.goto(dashboard.url);
  await page.locator(".row").first().waitFor({ timeout: 300_000 });
  return { page, [Symbol.asyncDispose]: dashboard[Symbol.asyncDispose] };
}

/** Every session has a digest and messages. One in five leaves a lesson, a rule, a conflict and a forgotten note. */
function recordOf(n: number): Partial<MemoryRecord> {
  const [session, place] = [Math.floor(n / SESSION), n % SESSION];
  const placed = { uid: `memory-${n}`, project: `project-${session % 10}`, created_at: isoTime(STARTED + n * 5000) };
  const captured = {
    ...placed,
    origin: "captured",
    client: "claude-code",
    thread: `session-${session}`,
    branch: `fix/${session % 200}`,
  } as const;
  if (place === 0) {
    const content = `Asked: ${sentence(n + 1)}\nOutcome: ${sentence(n + 2)}\nBranch: ${captured.branch}`;
    return { ...captured, content, kind: "recap", ref: DIGEST_REF, context_paths: [`src/${session}.ts`] };
  }
  const others: Partial<MemoryRecord>[] = [
    { ...captured, kind: "lesson", ref: lessonRef(`failure${session % 700}`, "form") },
    { ...placed, kind: "rule" },
    { ...placed, kind: "note", state: "forgotten" },
  ];
  const message = { ...captured, ref: `message-${n}`, speaker: place % 2 === 1 ? "user" : "assistant" };
  return (session % 5 === 0 && others[place - 1]) || message;
}

function conflictsOf(size: number): TransferRecord[] {
  return Array.from({ length: Math.floor(size / (5 * SESSION)) }, (_, at) => {
    const older = at * 5 * SESSION + 20;
    return { type: "links", uid: `memory-${older}`, outdated_by: `memory-${older + 2}`, edges: [] };
  });
}
