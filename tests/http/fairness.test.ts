import { afterAll, describe, expect, test } from "bun:test";
import { connect } from "node:net";
import fc from "fast-check";
import { FairQueue, onBehalfOf } from "../../core/turns.ts";
import { Pacer } from "../../http/pacer.ts";
import { Shares } from "../../http/shares.ts";
import { ConnectionQueue } from "../../storage/pglite/connection-queue.ts";
import { Home, until } from "../support/home.ts";
import { newPerson, startServer } from "./server.ts";

const home = new Home();
const server = await startServer(home);
const sockets = [];
afterAll(async () => {
  for (const socket of sockets) socket.destroy();
  await server.stop();
  await home.dispose();
});

/** Sends the start of a request and no more. Resolves to what the server said before it hung up. */
function stall(start) {
  const socket = connect(Number(new URL(server.url).port), "127.0.0.1");
  sockets.push(socket);
  let said = "";
  socket.on("data", (bytes) => (said += bytes)).on("error", () => {});
  socket.write(start);
  return new Promise((resolve) => socket.on("close", () => resolve(said)));
}
const halfSent = (key) =>
  `POST /v1/remember HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer ${key}\r\nContent-Length: 99\r\n\r\n{`;

// These wait out their deadlines while the other tests run.
const patient = await newPerson(home);
const overdue = Promise.all([stall("POST /v1/recall HTTP/1.1\r\nHo"), stall(halfSent(patient.key))]);

describe("under serve", () => {
  test("a key's unfinished requests leave room for other users, and for its user's other keys", async () => {
    const [slow, other] = [await newPerson(home), await newPerson(home)];
    const agent = (await server.send("/v1/agent.add", { ...slow, body: { agent_id: "ci" } })).body.api_key;
    const before = sockets.length;
    const replies = Array.from({ length: 520 }, () => stall(halfSent(agent)));
    expect(await Promise.race(replies)).toStartWith("HTTP/1.1 429");
    for (const person of [other, slow]) {
      const answers = await Promise.all(Array.from({ length: 20 }, () => server.send("/v1/whoami", person)));
      expect(answers.filter(({ status }) => status !== 200)).toEqual([]);
    }
    expect((await server.send("GET /health")).status).toBe(200);
    for (const socket of sockets.splice(before)) socket.destroy();
    await until(async () => (await server.send("/v1/whoami", { key: agent })).status === 200);
  });

  test("a recall overtakes another user's backlog", async () => {
    const [busy, calm] = [await newPerson(home), await newPerson(home)];
    const recall = (person) => server.send("/v1/recall", { ...person, body: { query: "release day" } });
    for (const person of [busy, calm])
      await server.send("/v1/remember", { ...person, body: { content: "We ship on Fridays" } });
    let done = 0;
    const backlog = Array.from({ length: 100 }, () => recall(busy).then(() => done++));
    await Promise.race(backlog);
    expect((await recall(calm)).status).toBe(200);
    expect(done).toBeLessThan(50);
    await Promise.all(backlog);
  });

  test("large requests use up a key's rate sooner than small ones", async () => {
    const person = await newPerson(home);
    const body = { content: "a ".repeat(1_500_000) };
    const statuses = [];
    for (const _ of [1, 2, 3]) statuses.push((await server.send("/v1/remember", { ...person, body })).status);
    expect(statuses).toEqual([413, 413, 429]);
  });

  test("unfinished headers and bodies are given up on", async () => {
    for (const said of await overdue) expect(said).toStartWith("HTTP/1.1 408");
  });

  test("with too many connections open that have sent no key, the oldest are closed and a request gets in", async () => {
    const replies = Array.from({ length: 1100 }, () => stall("GET /health HTTP/1.1\r\n"));
    expect(await Promise.race(replies)).toBe("");
    expect((await server.send("/v1/whoami", { ...patient, headers: { Connection: "close" } })).status).toBe(200);
  });
});

test("in a fair queue each user keeps their order, and nobody is served twice while another waits", () => {
  const steps = fc.array(fc.constantFrom("a", "a", "a", "b", "c", "shift"), { maxLength: 200, size: "max" });
  const property = fc.property(steps, (steps) => {
    const queue = new FairQueue();
    const lines = { a: [], b: [], c: [] };
    const passedBy = { a: [], b: [], c: [] };
    for (const [at, step] of steps.entries()) {
      if (step !== "shift") {
        lines[step].push(at);
        onBehalfOf(step, () => queue.push(at));
      } else if (queue.size > 0) {
        const item = queue.shift();
        const user = steps[item];
        expect(item).toBe(lines[user].shift());
        passedBy[user] = [];
        for (const other of Object.keys(lines).filter((each) => each !== user && lines[each].length > 0)) {
          expect(passedBy[other]).not.toContain(user);
          passedBy[other].push(user);
        }
      }
    }
    expect(queue.size).toBe(Object.values(lines).flat().length);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("the database's connection lets in a request that arrives during another user's backlog", async () => {
  const queue = new ConnectionQueue();
  const order = [];
  const statement = (user) =>
    onBehalfOf(user, () =>
      queue.run(async () => {
        Bun.sleepSync(2);
        order.push(user);
      }),
    );
  const backlog = Array.from({ length: 60 }, () => statement("busy"));
  await Promise.all([...backlog, Bun.sleep(1).then(() => statement("calm"))]);
  expect(order.indexOf("calm")).toBeLessThan(30);
});

test("a user's long operation does not hold up their next for good", async () => {
  const pacer = new Pacer();
  await pacer.run("other", async () => {});
  const purge = Promise.withResolvers();
  const first = pacer.run("dana", () => purge.promise);
  await pacer.run("dana", async () => purge.resolve("done"));
  expect(await first).toBe("done");
});

test("many keys give a user no larger share, and take none from another", () => {
  const shares = new Shares(100);
  const grab = (user, key) => Array.from({ length: 200 }, () => shares.take(user, key)).filter(Boolean);
  const all = grab("dana", "first");
  expect(all).toHaveLength(100);
  for (let key = 0; key < 20; key++) shares.take("dana", `agent-${key}`);
  expect(grab("eli", "own")).toHaveLength(50);
  for (const giveBack of all) giveBack();
  expect(grab("dana", "first")).toHaveLength(3);
});
