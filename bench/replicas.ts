import { cpus, loadavg } from "node:os";
import { parseArgs } from "node:util";
import type { TransferRecord } from "../core/model/records.ts";
import { ownPostgres } from "../tests/support/services.ts";
import { codingNotes, codingQuestions } from "./coding/coding-set.ts";
import { Cluster } from "./replicas/cluster.ts";
import { Ledger } from "./replicas/ledger.ts";
import { cpuMilliseconds, residentMegabytes } from "./speed/process-use.ts";
import { Report } from "./speed/report.ts";
import { spreadOf, timed } from "./speed/timing.ts";

const [USERS, CLIENTS, NOTES] = [100, 50, 200];

type Request = (replica: number, key: string, turn: number) => Promise<unknown>;

/** Two replicas on one PostgreSQL under load, then through faults. `--seconds` is the length of each timed part. */
export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: { seconds: { type: "string", default: "8" } } });
  const report = new Report();
  report.figure("Machine", `${cpus().length} × ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)} at the start`);
  using postgres = await ownPostgres();
  await using cluster = await Cluster.start(postgres.url);
  const keys = await populate(cluster);
  const ledger = new Ledger(cluster);

  const questions = codingQuestions().map(({ question }) => question);
  const recall =
    (fast: boolean): Request =>
    (replica, key, turn) =>
      cluster.call(replica, key, "recall", { query: questions[turn % questions.length], fast });
  const requests: Record<string, Request> = {
    "key check only": (replica, key) => cluster.call(replica, key, "whoami", {}),
    "recall, fast": recall(true),
    recall: recall(false),
    remember: (replica, key) => ledger.write(replica, key, "note"),
  };
  // Loads every user's index, and the reranker, on both replicas.
  for (const replica of [0, 1]) await Promise.all(keys.map((key, at) => recall(at > 0)(replica, key, at)));
  for (const [name, request] of Object.entries(requests)) {
    report.figure(`${name}, 1 client`, await measure(cluster, keys, request, 1, Number(values.seconds) / 4));
    report.figure(
      `${name}, ${CLIENTS} clients`,
      await measure(cluster, keys, request, CLIENTS, Number(values.seconds)),
    );
  }
  const resident = cluster.pids().map((pids) => pids.map((pid) => Math.round(residentMegabytes(pid))).join(" + "));
  report.figure("Resident MB of each replica (HTTP + daemon)", resident.join(", "));

  const calm = ledger.acknowledged.length;
  await ledger.throughFaults(keys, CLIENTS, postgres.restart);
  report.figure(
    "Writes acknowledged, in all and through the faults",
    `${ledger.acknowledged.length}, ${ledger.acknowledged.length - calm}`,
  );
  report.figure("Requests that were sent again", String(cluster.retried));
  report.target("Writes that the other replica did not recall at once", ledger.stale, "≤", 0);
  for (const replica of [0, 1]) {
    const { lost, doubled } = await ledger.audit(replica);
    report.target(`Acknowledged writes missing on replica ${replica + 1}`, lost, "≤", 0);
    report.target(`Writes applied twice, as replica ${replica + 1} has them`, doubled, "≤", 0);
  }
  report.print();
  if (report.missed > 0) process.exitCode = 1;
}

/** Gives each user a key and the same notes, which are embedded only once. */
async function populate(cluster: Cluster): Promise<string[]> {
  const { call } = await cluster.keeper();
  await call("import", {
    records: codingNotes()
      .slice(0, NOTES)
      .map(({ content }) => ({ content })),
  });
  const records: TransferRecord[] = [];
  for (let page = await call("export", {}); page.cursor; records.push(...page.records)) {
    page = await call("export", { cursor: page.cursor });
  }
  const keys: string[] = [];
  for (let number = 0; number < USERS; number++) {
    const user = `user-${number}`;
    keys.push((await call("user.add", { user_id: user })).api_key);
    await call("import", { records }, { user });
  }
  return keys;
}

/** Each client sends its next request as soon as the last is answered, to the replicas and the users in turn. */
async function measure(
  cluster: Cluster,
  keys: string[],
  request: Request,
  clients: number,
  seconds: number,
): Promise<string> {
  const pids = cluster.pids().flat();
  const cpu = (): number => pids.reduce((sum, pid) => sum + cpuMilliseconds(pid), 0);
  const [cpuBefore, end] = [cpu(), performance.now() + seconds * 1000];
  const times: number[] = [];
  let turns = 0;
  async function client(): Promise<void> {
    while (performance.now() < end) {
      const turn = turns++;
      times.push(await timed(() => request(turn % 2, keys[(turn >> 1) % keys.length], turn)));
    }
  }
  const elapsed = await timed(() => Promise.all(Array.from({ length: clients }, client)));
  const { median, p95 } = spreadOf(times);
  const [rate, cost] = [(1000 * times.length) / elapsed, (cpu() - cpuBefore) / times.length];
  return `${rate.toFixed(0)}/s, median ${median.toFixed(0)} ms, p95 ${p95.toFixed(0)} ms, ${cost.toFixed(1)} ms of CPU each`;
}
