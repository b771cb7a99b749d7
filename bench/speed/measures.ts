import { join } from "node:path";
import { isMereQuestion } from "../../core/language/question.ts";
import type { Models } from "../../models/models.ts";
import { compileExecutable } from "../../scripts/bundle/executable.ts";
import { HOST } from "../../scripts/bundle/targets.ts";
import { BINARY, Home, ROOT } from "../../tests/support/home.ts";
import { bytesUnder } from "../../tests/support/system.ts";
import { atRest, cpuMilliseconds, residentMegabytes, writtenBytes } from "./process-use.ts";
import { RawMcp } from "./raw-mcp.ts";
import type { Report } from "./report.ts";
import type { Corpus } from "./stores.ts";
import { interleaved, type Spread, spreadOf, timed, timedProcess } from "./timing.ts";

export interface Bench {
  report: Report;
  corpus: Corpus;
  /** The bare models, in this process. */
  models: Models;
  /** By size, smallest first. Targets are set at the last two. */
  stores: Map<number, Home>;
  rounds: number;
}

function lastTwo<T>(items: Iterable<T>): [T, T] {
  return [...items].slice(-2) as [T, T];
}

function bySize<T>({ stores }: Bench, name: string, of: (home: Home) => T): Record<string, T> {
  return Object.fromEntries([...stores].map(([size, home]) => [`${name}, ${size}`, of(home)]));
}

function recalling({ corpus }: Bench, home: Home, ...flags: string[]): (round: number) => Promise<number> {
  return (round) =>
    timedProcess([BINARY, "recall", corpus.queries[round % corpus.queries.length], ...flags], {
      env: home.env,
      cwd: home.dir,
    });
}

/** Statements that no store holds. */
function unseen({ corpus }: Bench, skip: number, count: number): string[] {
  return corpus.texts
    .slice(-4000)
    .filter((text) => !isMereQuestion(text))
    .slice(skip, skip + count);
}

async function daemonOf(home: Home): Promise<number> {
  const { pid } = await home.json(["status"]);
  await atRest(pid);
  return pid;
}

export async function startUp({ report }: Bench): Promise<void> {
  await using home = new Home();
  const node = Bun.which("node") ?? "node";
  const listing = async (command: string[]): Promise<number> => {
    const start = performance.now();
    using _ = await RawMcp.start(command, home.env);
    return performance.now() - start;
  };
  const times = await interleaved(20, {
    "env -i node -e 0": () => timedProcess([node, "-e", "0"]),
    "memory --version": () => timedProcess([BINARY, "--version"]),
    "server-memory, start to tools/list": () =>
      listing([node, join(ROOT, "node_modules/@modelcontextprotocol/server-memory/dist/index.js")]),
    "memory mcp, start to tools/list": () => listing([BINARY, "mcp"]),
  });
  report.times(times);
  const [nodeStart, version, theirs, ours] = Object.values(times).map((spread) => spread.median);
  report.target("`--version` ÷ `node -e 0`", version / nodeStart, "≤", 1);
  report.target("MCP start to `tools/list` ÷ server-memory's", ours / theirs, "≤", 0.3);
}

export async function recall(bench: Bench): Promise<void> {
  const { report, corpus, models, stores, rounds } = bench;
  for (const home of stores.values()) await daemonOf(home);
  const query = (round: number): string => corpus.queries[round % corpus.queries.length];
  const times: Record<string, Spread> = await interleaved(rounds, {
    version: () => timedProcess([BINARY, "--version"]),
    "bare embedding of the query": (round) => timed(() => models.embedder.embed([query(round)])),
    "bare reranker on 10 pairs": (round) =>
      timed(() => models.reranker.score(query(round), corpus.texts.slice(round * 10, round * 10 + 10))),
    ...bySize(bench, "recall --fast", (home) => recalling(bench, home, "--fast")),
    // Other queries than the fast ones, whose matches were reinforced a moment ago and whose neighbourhoods are loaded.
    ...bySize(bench, "recall", (home) => (round: number) => recalling(bench, home)(round + 150)),
  });
  report.times(times);
  const [usual, large] = lastTwo(stores.keys());
  const floor = times.version.median + times["bare embedding of the query"].median;
  const fast = times[`recall --fast, ${usual}`].median;
  report.figure(`recall --fast, ${usual} ÷ (--version + bare embedding)`, (fast / floor).toFixed(2));
  const allowed = 2 * floor + times["bare reranker on 10 pairs"].median;
  report.target(
    `\`recall\` at ${usual} ÷ (twice that + bare reranker on 10 pairs)`,
    times[`recall, ${usual}`].median / allowed,
    "≤",
    1,
  );
  report.target(`\`recall --fast\` at ${large} ÷ at ${usual}`, times[`recall --fast, ${large}`].median / fast, "≤", 2);
}

export async function remember(bench: Bench): Promise<void> {
  const { report, models, stores, rounds } = bench;
  const texts = unseen(bench, 0, rounds + 3);
  using open = new DisposableStack();
  const windows = new Map<Home, RawMcp>();
  for (const home of stores.values()) {
    await daemonOf(home);
    windows.set(home, open.use(await RawMcp.start([BINARY, "mcp"], home.env)));
  }
  const times: Record<string, Spread> = await interleaved(rounds, {
    "bare embedding of the text": (round) => timed(() => models.embedder.embed([texts[round]])),
    ...bySize(
      bench,
      "remember over MCP",
      (home) => (round: number) => timed(() => windows.get(home)?.call("store_memory", { content: texts[round] })),
    ),
  });
  report.times(times);
  const [usual, large] = lastTwo(stores.keys());
  const [atUsual, atLarge] = [usual, large].map((size) => times[`remember over MCP, ${size}`].median);
  report.target(
    `\`remember\` over MCP at ${usual} ÷ bare embedding`,
    atUsual / times["bare embedding of the text"].median,
    "≤",
    3,
  );
  report.target(`\`remember\` at ${large} ÷ at ${usual}`, atLarge / atUsual, "≤", 2);
  await Bun.sleep(3000);
  report.target(
    "An MCP client at rest, MB",
    Math.max(...[...windows.values()].map(({ pid }) => residentMegabytes(pid))),
    "≤",
    50,
  );
}

export async function rest(bench: Bench): Promise<void> {
  const { report, stores } = bench;
  const resident = new Map<number, number>();
  for (const [size, home] of stores) {
    // Both models and the write path have been used.
    for (let round = 0; round < 5; round++) await recalling(bench, home)(round);
    await home.json(["remember", unseen(bench, 400, 1)[0]]);
    resident.set(size, residentMegabytes(await daemonOf(home)));
    const disk = ["db", "snapshots", "indexes"].map(
      (name) => `${name} ${Math.round(bytesUnder(join(home.path, name)) / 1e6)} MB`,
    );
    report.figure(`daemon at rest, ${size}`, `${resident.get(size)?.toFixed(0)} MB; on disk: ${disk.join(", ")}`);
  }
  const [[usual, atUsual], [large, atLarge]] = lastTwo(resident);
  report.target(`Daemon at rest at ${usual}, MB`, atUsual, "≤", 650);
  report.target(`Daemon at rest at ${large}, MB`, atLarge, "≤", 1100);

  const [, home] = lastTwo(stores.values());
  const pid = await daemonOf(home);
  const [cpu, written] = [cpuMilliseconds(pid), writtenBytes(pid)];
  await Bun.sleep(60_000);
  report.target(`Idle for a minute at ${large}: share of a core, %`, (cpuMilliseconds(pid) - cpu) / 600, "≤", 0.1);
  report.target(`Idle for a minute at ${large}: bytes written`, writtenBytes(pid) - written, "≤", 0);
  await home.json(["remember", unseen(bench, 401, 1)[0]]);
  await atRest(pid);
  report.target(`One more memory at ${large}: kB written`, (writtenBytes(pid) - written) / 1000, "≤", 999);
}

export async function coldStart(bench: Bench): Promise<void> {
  const { report, stores } = bench;
  await using empty = new Home();
  await empty.json(["status"]);
  await empty.json(["stop"]);
  const bare = (await compileExecutable(HOST, join(empty.dir, "bare"), "bench/speed/bare-start.ts")).path;
  const cold = (home: Home) => async (round: number) => {
    await home.json(["stop"]);
    const time = await recalling(bench, home, "--peek")(round);
    await home.json(["stop"]);
    return time;
  };
  const samplers = {
    "opening bare PGlite, then the bare embedder": async () =>
      Number(Bun.spawnSync([bare, empty.path], { env: { ORT_DISABLE_TELEMETRY: "1" } }).stdout.toString()),
    ...bySize(bench, "first recall", cold),
  };
  const times: Record<string, Spread> = await interleaved(5, samplers, 1);
  report.times(times);
  const [usual, large] = lastTwo(stores.keys());
  const [atUsual, atLarge] = [usual, large].map((size) => times[`first recall, ${size}`].median);
  report.target(
    `First recall at ${usual} ÷ (bare PGlite + bare embedder)`,
    atUsual / Object.values(times)[0].median,
    "≤",
    1.5,
  );
  report.target(`First recall at ${large} ÷ at ${usual}`, atLarge / atUsual, "≤", 2);
}

export async function importing(bench: Bench): Promise<void> {
  const { report, models, stores } = bench;
  const [[size, home]] = lastTwo(stores);
  const fileOf = (texts: string[]): string =>
    home.write("new.jsonl", texts.map((content) => JSON.stringify({ content })).join("\n"));
  const perSecond = async (name: string, count: number, work: () => unknown): Promise<number> => {
    const rate = (count / (await timed(work))) * 1000;
    report.figure(name, `${rate.toFixed(0)} a second`);
    return rate;
  };
  await daemonOf(home);
  const texts = unseen(bench, 500, 1500);
  const bare = await perSecond("bare embedder, all cores", texts.length, () =>
    models.embedder.embed(texts, { bulk: true }),
  );
  const imported = await perSecond(`import of notes into ${size}`, texts.length, () =>
    home.json(["import", fileOf(texts)]),
  );
  report.target("Import ÷ bare embedder's rate", imported / bare, "≥", 0.7);

  const snapshot = join(home.dir, "snapshot.jsonl");
  await home.json(["export", snapshot]);
  await using empty = new Home();
  await daemonOf(home);
  await daemonOf(empty);
  const restored = await perSecond("import of a snapshot with vectors", (await home.json(["status"])).memories, () =>
    empty.json(["import", snapshot]),
  );
  report.figure("import of a snapshot ÷ bare embedder's rate", (restored / bare).toFixed(1));
  await empty.json(["stop"]);

  const quiet = await interleaved(40, { "recall, quiet": recalling(bench, home, "--peek") });
  const running = home.spawn(["import", fileOf(unseen(bench, 2000, 1500))]);
  const during: number[] = [];
  for (let round = 3; running.exitCode === null; round++) {
    during.push(await recalling(bench, home, "--peek")(3 + (round % 40)));
    await Bun.sleep(100);
  }
  report.times({ ...quiet, "recall, during an import": spreadOf(during) });
  report.target(
    "Recall during an import, p95 ÷ a quiet one's median",
    spreadOf(during).p95 / quiet["recall, quiet"].median,
    "≤",
    5,
  );
}

/** Each back end that runs here, at the usual size. */
export async function backEnds(bench: Bench): Promise<void> {
  const { report, stores } = bench;
  const [[size, store]] = lastTwo(stores);
  for (const [at, backend] of ["native", "wasm", "webgpu"].entries()) {
    await store.json(["stop"]);
    const home = store.with({ MEMORY_BACKEND: backend });
    if ((await home.json(["status"])).backend !== backend) {
      report.figure(backend, "not run: this machine cannot");
      continue;
    }
    await daemonOf(home);
    const texts = unseen(bench, 200 + 30 * at, 30);
    using window = await RawMcp.start([BINARY, "mcp"], home.env);
    const times = await interleaved(15, {
      "recall --fast": recalling(bench, home, "--fast", "--peek"),
      recall: recalling(bench, home, "--peek"),
      "remember over MCP": (round) => timed(() => window.call("store_memory", { content: texts[round] })),
    });
    report.times(times, `, ${size}, ${backend}`);
    report.figure(`daemon at rest, ${size}, ${backend}`, `${residentMegabytes(await daemonOf(home)).toFixed(0)} MB`);
  }
  await store.json(["stop"]);
}
