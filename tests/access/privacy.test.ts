import { afterAll, beforeAll, expect, test } from "bun:test";
import fc from "fast-check";
import { dispatch } from "../../daemon/operations.ts";
import { Service } from "../../daemon/service.ts";
import { Notices } from "../../home/notices.ts";
import { prepareHome } from "../../home/paths.ts";
import { readSettings } from "../../home/settings.ts";
import { openModels } from "../../models/models.ts";
import { Home } from "../support/home.ts";

const home = new Home();
let service: Service;

beforeAll(async () => {
  const settings = await readSettings({}, { MEMORY_HOME: prepareHome(home.path) });
  const models = await openModels(settings);
  service = await Service.open(settings, { notices: new Notices(home.path), models, onBreakdown() {} });
});
afterAll(async () => {
  await service.close();
  await home.dispose();
});

const AGENTS = ["ann", "bob", "cyd"];
/** Alike enough to be linked, to conflict and to replace each other. The number marks each text. */
const TEXTS = [
  "The staging server listens on port",
  "The staging database listens on port",
  "The staging server is probably behind port",
];
const marksIn = (value) => [...JSON.stringify(value).matchAll(/port (\d{5})/g)].map(([, mark]) => mark);

const rights = fc.record({
  can_read: fc.oneof(fc.constant([]), fc.subarray(["shared", "private", "user", ...AGENTS])),
  can_write: fc.constantFrom(["shared", "private"], ["shared", "private"], ["private"], ["shared"], []),
});
const WRITES = ["remember", "repeat", "supersede", "update", "import", "forget", "forget matching", "restore", "pin"];
const READS = ["recall", "recall as of", "show", "list", "count", "export", "why", "forget dry", "projects"];
const step = (actions) =>
  fc.record({
    who: fc.nat(5),
    action: fc.constantFrom(...actions),
    text: fc.constantFrom(...TEXTS),
    visibility: fc.constantFrom("private", "shared"),
    target: fc.nat(50),
  });

/** The rules as the manual states them, written without the code under test. */
function mayRead(reader, { user_id, agent_id, visibility }) {
  if (reader.user !== user_id) return false;
  if (reader.name === "person") return true;
  if (reader.name === "keyless agent") return visibility === "shared";
  const visibilities = reader.can_read.filter((word) => word === "shared" || word === "private");
  const authors = reader.can_read.filter((word) => !visibilities.includes(word));
  if (visibilities.length > 0 && !visibilities.includes(visibility)) return false;
  if (agent_id === reader.name) return true;
  return visibility === "shared" && (authors.length === 0 || authors.includes(agent_id));
}

function memoriesIn(value) {
  if (typeof value !== "object" || value === null) return [];
  return [...("visibility" in value ? [value] : []), ...Object.values(value).flatMap(memoriesIn)];
}

function requestOf({ action, text, visibility }, content, target) {
  const { id, uid } = target;
  return {
    remember: ["remember", { content, visibility }],
    repeat: ["remember", { content: target.content, visibility }],
    supersede: ["remember", { content, visibility, supersedes: id }],
    update: ["update", { id, content }],
    import: ["import", { records: [{ uid, content, visibility: target.visibility, updated_at: "2099-01-01" }] }],
    forget: ["forget", { ids: [id] }],
    "forget matching": ["forget", { filter: { match: text } }],
    "forget dry": ["forget", { filter: { match: "staging" }, dry_run: true, purge: visibility === "private" }],
    restore: ["restore", { id }],
    pin: ["pin", { id }],
    recall: ["recall", { query: text, k: 50, fast: true, explain: true }],
    "recall as of": ["recall", { query: text, k: 50, fast: true, as_of: target.created_at }],
    show: ["show", { id }],
    list: ["list", { state: "all" }],
    count: ["count", {}],
    export: ["export", {}],
    why: ["why", { query: text, expect: ["staging"], fast: true, k: 1 }],
    projects: ["project.list", {}],
  }[action];
}

async function ask(name, input, caller) {
  const reply = await dispatch(service, name, input, caller).catch((error) => {
    if (error.name !== "MemoryError") throw error;
    return { error: error.message };
  });
  if (name !== "export" || !reply.cursor) return reply;
  return { records: [...reply.records, ...(await ask(name, { cursor: reply.cursor }, caller)).records] };
}

async function castOf(grants) {
  const [user, neighbour] = [crypto.randomUUID(), crypto.randomUUID()];
  const keyed = async (owner, name, grant) => {
    const { api_key } = await ask("agent.add", { agent_id: name, ...grant }, { channel: "shell", user: owner });
    // Each names the first user, which its key must overrule.
    return { name, user: owner, ...grant, caller: { channel: "mcp", user, api_key } };
  };
  return [
    { name: "person", user, caller: { channel: "shell", user } },
    { name: "keyless agent", user, caller: { channel: "mcp", user } },
    await keyed(neighbour, AGENTS[0], { can_read: [], can_write: ["shared", "private"] }),
    ...(await Promise.all(AGENTS.map((name, at) => keyed(user, name, grants[at])))),
  ];
}

test("whatever agents do, no text reaches one who may not read it, and none changes what it may not read", async () => {
  const exercised = new Set();
  const property = fc.asyncProperty(
    fc.tuple(rights, rights, rights),
    fc.array(step(["remember"]), { minLength: 8, maxLength: 8 }),
    fc.array(step([...WRITES, ...READS]), { minLength: 25, maxLength: 25 }),
    async (grants, opening, steps) => {
      const cast = await castOf(grants);
      const everything = async () => (await ask("list", { state: "all" }, cast[0].caller)).memories;
      /** For each mark, the places into which somebody knowingly wrote it. */
      const written = new Map();
      let stored = [];

      for (const [at, each] of [...opening, ...steps].entries()) {
        const reader = cast[each.who];
        const content = `${each.text} ${10_000 + at}`;
        const target = stored[each.target % stored.length] ?? { id: 1, content, visibility: "shared" };
        const [name, input] = requestOf(each, content, target);
        const reply = await ask(name, input, reader.caller);

        const own = { user_id: reader.user, agent_id: reader.caller.api_key ? reader.name : "user" };
        const place = name === "remember" ? { ...own, visibility: each.visibility } : target;
        // An import by the person takes the record's author, and one by a neighbour makes a memory of their own.
        const places = name === "import" ? [place, { ...own, visibility: target.visibility }] : [place];
        for (const mark of reply.error ? [] : marksIn(input))
          written.set(mark, [...(written.get(mark) ?? []), ...places]);

        const known = (mark) => marksIn(input).includes(mark) || written.get(mark).some((it) => mayRead(reader, it));
        expect(marksIn(reply).filter((mark) => !known(mark))).toEqual([]);
        const isJustWritten = (memory) => memory === reply && memory.agent_id === own.agent_id;
        expect(memoriesIn(reply).filter((memory) => !mayRead(reader, memory) && !isJustWritten(memory))).toEqual([]);

        const before = stored;
        stored = await everything();
        const hidden = before.filter((memory) => !mayRead(reader, memory));
        const essence = ({ id, content, state, pinned, updated_at }) => ({ id, content, state, pinned, updated_at });
        expect(hidden.map(({ id }) => essence(stored.find((memory) => memory.id === id)))).toEqual(hidden.map(essence));
        if (name === "count" && reader.user === cast[0].user) {
          expect(Object.values(reply.states).reduce((a, b) => a + b)).toBe(before.length - hidden.length);
        }

        if (hidden.length === 0 || reply.error) continue;
        exercised.add(each.action);
        for (const part of ["conflicts", "replaced", "links", "history"]) if (reply[part]?.length) exercised.add(part);
      }
    },
  );
  await fc.assert(property, { seed: 20_261_225, numRuns: 25, endOnFailure: true });
  // Each was seen to succeed while there was something to hide, so the property is not vacuous.
  expect([...exercised].sort()).toEqual([...WRITES, ...READS, "conflicts", "replaced", "links", "history"].sort());
});

test("an imported key that bears the reserved name does not open the person's private memories", async () => {
  const person = { channel: "shell", user: crypto.randomUUID() };
  const key_hash = new Bun.CryptoHasher("sha256").update("ym_old").digest("hex");
  const key = { type: "agent", agent_id: "user", key_hash, can_read: [], can_write: ["shared"] };
  const records = [key, { content: "My salary is 10", visibility: "private" }, { content: "We use tabs" }];
  await ask("import", { records, trust: true }, person);
  const { memories } = await ask("list", {}, { ...person, api_key: "ym_old" });
  expect(memories.map(({ content }) => content)).toEqual(["We use tabs"]);
});

test("a private memory that was imported into a team is its author's alone", async () => {
  const keeper = { channel: "shell", user: "keeper" };
  const [dana, eli] = await Promise.all(
    ["dana", "eli"].map((user_id) => ask("user.add", { user_id, team: "imported", role: "maintainer" }, keeper)),
  );
  const record = { owner: "team:imported", user_id: "dana", content: "I am leaving in May", visibility: "private" };
  await ask("import", { records: [record] }, keeper);
  const countOf = async ({ api_key }) =>
    (await ask("list", {}, { channel: "http", user: "", team: "imported", api_key })).total;
  expect([await countOf(dana), await countOf(eli)]).toEqual([1, 0]);
});
