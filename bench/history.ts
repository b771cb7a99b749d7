import { statSync } from "node:fs";
import { leadsNowhere } from "../core/capture/narration.ts";
import { HISTORIES, type Turn } from "./clients/histories.ts";
import { report, runChecks } from "./clients/report.ts";
import { MEMORY, Sandbox } from "./clients/sandbox.ts";
import { codingEpisodes } from "./coding/coding-set.ts";
import { peakMegabytes, residentMegabytes } from "./speed/process-use.ts";

const MEGABYTE = 1_000_000;
/** A real history is nearly all tool output. Here each turn has 200 kB of it. */
const OUTPUT = "2026-05-08T13:56:00Z GET /api/orders 200 in 12 ms ".repeat(4000);
/** VS Code holds a chat in memory itself, and so do we. Its history is many chats, where the others are one session. */
const CHAT_TURNS = 50;
/** Cursor's transcripts have no output, and older Cline's file is read as today's is. */
const FORMATS = Object.keys(HISTORIES).filter((name) => !/transcript|older/.test(name));

/** Without the few that capture drops as narration. */
const episodes = codingEpisodes().filter(({ content }) => !leadsNowhere(content));

function* turnsFrom(first: number, count: number): Generator<Turn> {
  for (let at = first; at < first + count; at++) {
    const [prompt, reply] = [0, 1].map((half) => `${episodes[(2 * at + half) % episodes.length].content} (${at}).`);
    yield {
      prompt: prompt.replace(/\s+/g, " "),
      commands: [["tail server.log", OUTPUT, 0]],
      edited: "src/cart.py",
      reply,
    };
  }
}

async function importOf(name: string, megabytes: number): Promise<{ isWhole: boolean; peak: number; detail: string }> {
  await using sandbox = new Sandbox();
  const turns = (megabytes * MEGABYTE) / OUTPUT.length;
  const each = name === "vscode" ? CHAT_TURNS : turns;
  let bytes = 0;
  for (let first = 0; first < turns; first += each) {
    const session = { home: sandbox.home, cwd: sandbox.project, id: crypto.randomUUID(), at: Date.now() - 86_400_000 };
    bytes += statSync(HISTORIES[name]({ ...session, turns: turnsFrom(first, each) })).size;
  }
  const { pid } = await sandbox.memory<{ pid: number }>("status");
  const start = performance.now();
  const command = [MEMORY, "import", "--format", name.split(" ")[0], "--background"];
  const child = Bun.spawn(command, { cwd: sandbox.project, env: sandbox.env, stdout: "ignore", stderr: "ignore" });
  const peaks = { import: 0, owner: 0 };
  for (; child.exitCode === null; await Bun.sleep(20)) {
    peaks.import = Math.max(peaks.import, peakMegabytes(child.pid));
    peaks.owner = Math.max(peaks.owner, residentMegabytes(pid));
  }
  const seconds = (performance.now() - start) / 1000;
  const { total } = await sandbox.memory<{ total: number }>("list", "--kind", "episode", "--limit", "1");
  return {
    isWhole: child.exitCode === 0 && total === 2 * turns,
    peak: peaks.import,
    detail: `${Math.round(bytes / MEGABYTE)} MB, ${total} messages, ${seconds.toFixed(0)} s; the import's peak ${peaks.import.toFixed(0)} MB, the owner's ${peaks.owner.toFixed(0)} MB`,
  };
}

/** A history ten times as large must not take more memory in proportion, or even a tenth of its size. */
async function check(name: string): Promise<void> {
  const small = await importOf(name, 100);
  report(`${name}, the baseline`, small.isWhole, small.detail);
  const large = await importOf(name, 1000);
  report(name, large.isWhole && large.peak - small.peak < 100, large.detail);
}

/** `history [FORMAT...]`: imports 100 MB and then 1 GB of each client's history with dist/memory. It needs Linux. */
export async function run(args: string[]): Promise<void> {
  await runChecks(Object.fromEntries(FORMATS.map((name) => [name.replace(" ", "-"), () => check(name)])), args);
}
