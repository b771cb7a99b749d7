import { parseArgs } from "node:util";
import { newPerson, type Server, startServer } from "../tests/http/server.ts";
import { Home } from "../tests/support/home.ts";
import { codingEpisodes, codingNotes, codingQuestions } from "./coding/coding-set.ts";
import { Report } from "./speed/report.ts";
import { spreadOf, timed } from "./speed/timing.ts";

/** How many memories the busy user has, so that an export or a list is real work. */
const BUSY_STORE = 20_000;
const RECALLS_A_ROUND = 15;
/** Time for bulk work to fill every queue that it can. */
const RAMP_MS = 1500;

interface Busy {
  /** The busy user's shell, on the server's machine. Imports and exports have no route. */
  shell: Home;
  /** Rejects if the server refuses, since work that is not done slows nobody. */
  send(route: string, body: object): Promise<void>;
}

const sentences = codingEpisodes().map(({ content }) => content);
const questions = codingQuestions().map(({ question }) => question);
let written = 0;

/** No two are alike, so none is skipped as a repeat. */
function nextText(): string {
  return `${sentences[written % sentences.length].slice(0, 250)} (ticket ${written++})`;
}

function textOf(bytes: number): string {
  let text = "";
  while (Buffer.byteLength(text) < bytes) text += `${Array.from({ length: 50 }, nextText).join("\n")}\n`;
  return text;
}

function inParallel(count: number, work: (at: number) => Promise<unknown>): Promise<unknown> {
  return Promise.all(Array.from({ length: count }, (_, at) => work(at)));
}

/** One batch of each kind of bulk work. It is repeated for as long as the other user is being timed. */
const BULK: Record<string, (busy: Busy) => Promise<unknown>> = {
  recalls: ({ send }) => inParallel(200, (at) => send("/v1/recall", { query: questions[at % questions.length] })),
  remembers: ({ send }) => inParallel(200, () => send("/v1/remember", { content: nextText() })),
  lists: ({ send }) => inParallel(8, () => send("/v1/list", {})),
  exports: ({ shell }) => shell.json(["export", `${crypto.randomUUID()}.jsonl`]),
  imports: ({ shell }) => shell.import(Array.from({ length: 1000 }, () => ({ content: nextText() }))),
  "huge-remembers": ({ send }) => inParallel(4, () => send("/v1/remember", { content: textOf(950_000) })),
};

/** Under `memory serve`, how much one user's bulk work slows another's recall. The rate limit is off, so that turns alone count. */
export async function run(args: string[]): Promise<void> {
  const options = {
    only: { type: "string", default: Object.keys(BULK).join() },
    rounds: { type: "string", default: "3" },
  } as const;
  const { values } = parseArgs({ args, options });
  const report = new Report();
  await using home = new Home();
  const [calm, busy] = [await newPerson(home), await newPerson(home)];
  const shell = home.with({ MEMORY_USER: busy.user });
  await home.with({ MEMORY_USER: calm.user }).import(codingNotes());
  await fill(shell);
  await using server = await startServer(home, ["--rate-limit", "0"]);
  const send = async (route: string, body: object): Promise<void> => {
    const headers = { Authorization: `Bearer ${busy.key}` };
    const response = await fetch(server.url + route, { method: "POST", headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`The busy user's ${route} failed: ${await response.text()}`);
    await response.arrayBuffer();
  };

  await timeRecalls(server, calm.key, 0);
  for (const name of values.only.split(",")) {
    const [quiet, during]: number[][] = [[], []];
    for (let round = 0; round < Number(values.rounds); round++) {
      quiet.push(...(await timeRecalls(server, calm.key, round)));
      const recalls = (): Promise<number[]> => timeRecalls(server, calm.key, round);
      during.push(...(await whileRepeating(() => BULK[name]({ shell, send }), recalls)));
    }
    const [without, within] = [spreadOf(quiet), spreadOf(during)];
    report.times({ "recall, quiet": without, [`recall, during another user's ${name}`]: within });
    report.target(`Recall during ${name} ÷ quiet, median`, within.median / without.median, "≤", 5);
    report.target(`Recall during ${name} ÷ quiet, p95`, within.p95 / without.p95, "≤", 5);
  }
  report.print();
  if (report.missed > 0) process.exitCode = 1;
}

/** Copies of a few embedded memories, with their vectors, make a large store in seconds. */
async function fill(shell: Home): Promise<void> {
  await shell.import(Array.from({ length: 200 }, () => ({ content: nextText(), kind: "episode" })));
  const lines = (await shell.run(["export", "-"])).stdout.trim().split("\n");
  const seeds = lines.map((line) => JSON.parse(line)).filter((record) => record.vectors);
  const copies = Array.from({ length: BUSY_STORE }, (_, at) => {
    const { kind, vectors } = seeds[at % seeds.length];
    return { content: nextText(), kind, vectors };
  });
  await shell.import(copies);
}

/** The same questions are asked in both halves of a round. */
async function timeRecalls(server: Server, key: string, round: number): Promise<number[]> {
  const times: number[] = [];
  for (const query of questions.slice(round * RECALLS_A_ROUND, (round + 1) * RECALLS_A_ROUND)) {
    const time = await timed(async () => {
      const { status, body } = await server.send("/v1/recall", { key, body: { query } });
      if (status !== 200) throw new Error(`The calm user's recall failed: ${body.error.message}`);
    });
    times.push(time);
    await Bun.sleep(200);
  }
  return times;
}

async function whileRepeating<T>(batch: () => Promise<unknown>, measure: () => Promise<T>): Promise<T> {
  let isMeasured = false;
  const repeat = async (): Promise<void> => {
    while (!isMeasured) await batch();
  };
  const measured = Bun.sleep(RAMP_MS)
    .then(measure)
    .finally(() => {
      isMeasured = true;
    });
  return (await Promise.all([measured, repeat()]))[0];
}
