import { parseArgs } from "node:util";
import { Home, until } from "../tests/support/home.ts";
import { openWindow } from "../tests/support/mcp.ts";
import { daemonsOf, filesUnder, killDaemon } from "../tests/support/system.ts";

const CLIENTS = 8;

/** What a memory must be, by what was acknowledged. */
interface Expected {
  /** Every text that it has had, in order. */
  texts: string[];
  forgotten: boolean;
}

/** Each rejects unless the daemon acknowledged it. */
interface Writer extends AsyncDisposable {
  store(text: string): Promise<number>;
  update(id: number, text: string): Promise<unknown>;
  forget(id: number): Promise<unknown>;
  recall(query: string): Promise<unknown>;
}

export interface CrashResult {
  kills: number;
  acknowledged: number;
  /** Requests that ended in an error, so that nothing was promised. */
  unanswered: number;
  lost: number;
  doubled: number;
  /** Directories that did not open again. */
  setAside: number;
}

export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: { kills: { type: "string", default: "200" } } });
  const result = await crash(Number(values.kills));
  console.log(result);
  if (result.lost + result.doubled + result.setAside > 0) process.exitCode = 1;
}

/** Kills the daemon at random moments under shell and MCP clients, then holds the store to what they were told. */
export async function crash(kills: number): Promise<CrashResult> {
  await using home = new Home();
  const expected = new Map<number, Expected>();
  const result: CrashResult = { kills, acknowledged: 0, unanswered: 0, lost: 0, doubled: 0, setAside: 0 };
  let running = true;

  async function work(client: number): Promise<void> {
    await using writer = client % 2 === 0 ? shellWriter(home) : await mcpWriter(home);
    const own: number[] = [];
    for (let step = 0; running; step++) {
      const text = `client ${client} wrote line ${step}`;
      const choice = own.length === 0 ? 0 : Math.random();
      // Out of play while its request is open. If that fails, either outcome is right, and it stays out.
      const [id] = choice >= 0.5 && choice < 0.85 ? own.splice(Math.floor(Math.random() * own.length), 1) : [];
      const before = expected.get(id);
      expected.delete(id);
      try {
        if (before && choice < 0.75) {
          await writer.update(id, text);
          expected.set(id, { ...before, texts: [...before.texts, text] });
          own.push(id);
        } else if (before) {
          await writer.forget(id);
          expected.set(id, { ...before, forgotten: true });
        } else if (choice < 0.5) {
          const stored = await writer.store(text);
          if (expected.has(stored)) result.lost++;
          expected.set(stored, { texts: [text], forgotten: false });
          own.push(stored);
        } else {
          await writer.recall(`client ${client} line`);
          continue;
        }
        result.acknowledged++;
      } catch {
        result.unanswered++;
      }
    }
  }

  const clients = Array.from({ length: CLIENTS }, (_, client) => work(client));
  for (let kill = 0; kill < kills; kill++) {
    const { acknowledged } = result;
    // One kill in four falls while the daemon starts and recovers; the others, among writes.
    await until(() => (kill % 4 === 3 ? daemonsOf(home).length > 0 : result.acknowledged > acknowledged));
    await Bun.sleep(Math.random() * (kill % 10 === 0 ? 1500 : 400));
    await killDaemon(home);
  }
  running = false;
  await Promise.all(clients);

  const { stdout } = await home.run(["export", "-"]);
  const records: { id: number; content?: string; state: string; history: { content: string }[] }[] = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const stored = new Map(
    records.flatMap(({ id, content, state, history }) =>
      content === undefined
        ? []
        : [[id, { texts: [...history.map((old) => old.content), content], forgotten: state === "forgotten" }] as const],
    ),
  );
  const texts = [...stored.values()].flatMap((memory) => memory.texts);
  result.doubled = texts.length - new Set(texts).size;
  result.lost += [...expected].filter(([id, memory]) => !Bun.deepEquals(stored.get(id), memory)).length;
  result.setAside = new Set(filesUnder(home.path).flatMap((path) => /db\.damaged-[^/]*/.exec(path) ?? [])).size;
  return result;
}

/** Episodes never merge, so a write that was applied twice would show. */
function shellWriter(home: Home): Writer {
  return {
    store: async (text) => (await home.json(["remember", "--kind", "episode", text])).id,
    update: (id, text) => home.json(["update", String(id), text]),
    forget: (id) => home.json(["forget", String(id)]),
    recall: (query) => home.recall(query, ["--fast"]),
    async [Symbol.asyncDispose]() {},
  };
}

async function mcpWriter(home: Home): Promise<Writer> {
  const window = await openWindow(home);
  const call = async (name: string, given: Record<string, unknown>): Promise<{ id: number }> => {
    const reply = await window.call(name, given);
    if (reply.isError) throw new Error(reply.error);
    return reply;
  };
  return {
    store: async (content) => (await call("store_memory", { content, kind: "episode" })).id,
    update: (id, new_content) => call("update_memory", { id, new_content }),
    forget: (id) => call("forget_memory", { id }),
    recall: (query) => call("recall_memory", { query }),
    [Symbol.asyncDispose]: window[Symbol.asyncDispose],
  };
}
