import { afterAll, describe, expect, test } from "bun:test";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { transferRecord } from "../../core/model/records.ts";
import { formatsWith } from "../../transfer/catalog.ts";
import { writeMarkdown } from "../../transfer/formats/markdown-export.ts";
import { writeSnapshot } from "../../transfer/snapshot.ts";
import { fixture, HISTORIES, read, workFolder } from "./reading.ts";

const work = workFolder();
afterAll(work.remove);

const text = (name) => readFileSync(fixture(name), "utf8");
const written = async (chunks) => (await Array.fromAsync(chunks)).join("");
const own = [{ uid: "u1", content: "Deploys go out on Fridays", created_at: "2026-05-08T13:56:00.000Z" }];
const MAY_8 = "2026-05-08T13:56:00.000Z";
const transcript = { type: "user", uuid: "m1", parentUuid: null, sessionId: "s1", timestamp: MAY_8 };

/** For each format: a file, and the memories that it must give, in order. */
const CASES = {
  snapshot: { name: "a.jsonl", data: await written(writeSnapshot(own, { user: "dana" })), memories: own },
  "markdown-export": { name: "a.md", data: await written(writeMarkdown(own)), memories: own },
  yourmemory: {
    name: "listing",
    data: text("yourmemory/listing.json"),
    memories: [
      { content: "Alice prefers a dark editor theme.", importance: 0.9, recall_count: 3, category: "fact" },
      { content: "Nightly builds take about twelve minutes.", agent_id: "build-bot" },
    ],
  },
  "mcp-memory": {
    name: "memory.json",
    data: text("mcp-memory.jsonl"),
    memories: [
      { content: "Dana (person): Speaks Portuguese" },
      { content: "Dana (person): Prefers morning meetings" },
      { content: "Acme (company)" },
      { content: "Dana works at Acme" },
    ],
  },
  mem0: {
    name: "a.json",
    data: text("mem0.json"),
    memories: [
      { content: "Is allergic to peanuts", speaker: "dana", agent_id: "planner" },
      { content: "Prefers window seats on long flights", created_at: "2026-12-25T12:11:46.878Z" },
      { content: "Пьёт чай без сахара", thread: "trip-1" },
    ],
  },
  openmemory: {
    name: "memories.jsonl",
    data: text("openmemory.jsonl"),
    skipped: 1,
    memories: [
      { content: "Likes green tea", created_at: MAY_8 },
      { content: "Lived in Porto", state: "faded" },
    ],
  },
  "mcp-memory-service": {
    name: "a.json",
    data: text("mcp-memory-service.json"),
    memories: [
      { content: "Staging listens on port 8080", created_at: "2026-05-08T13:56:00.250Z" },
      { content: "The café closes at five", updated_at: "2026-05-10T13:56:00.000Z" },
    ],
  },
  "claude-mem": {
    name: "a.json",
    data: text("claude-mem.json"),
    memories: [
      {
        content: "Cart total was off by a cent\n\nFloats were summed before rounding.\n\n- Prices are kept in cents",
        project: "shop",
        context_paths: ["src/cart.ts"],
        created_at: MAY_8,
      },
      { content: "Request: Fix the cart\n\nLearned: Round once", kind: "recap" },
      { content: "Fix the cart", kind: "episode", project: "shop" },
    ],
  },
  engram: {
    name: "a.json",
    data: text("engram.json"),
    skipped: 1,
    memories: [
      { content: "Moved sessions to Redis", kind: "recap", project: "shop" },
      { content: "Sessions in Redis\n\nTwo replicas must share them.", project: "shop", created_at: MAY_8 },
      expect.not.objectContaining({ project: "shop" }),
      { content: "Why do people get logged out?", kind: "episode", thread: "s1" },
    ],
  },
  chatgpt: {
    name: "conversations.json",
    data: text("chatgpt.json"),
    memories: [
      { content: "I moved to Lisbon in May", kind: "episode", speaker: "user", created_at: MAY_8 },
      { content: "Try tram 28.", speaker: "assistant", thread: expect.stringMatching(/^Moving/) },
    ],
  },
  claude: {
    name: "conversations.json",
    data: text("claude.json"),
    memories: [
      { content: "I moved to Lisbon in May", kind: "episode", speaker: "user" },
      { content: "Try tram 28.", speaker: "assistant", created_at: "2026-05-08T13:56:04.000Z" },
    ],
  },
  "claude-code": {
    name: "s1.jsonl",
    data: `${JSON.stringify({ ...transcript, message: { role: "user", content: "We deploy on Fridays" } })}\n`,
    machineWritten: true,
    memories: [{ content: "We deploy on Fridays", kind: "episode", thread: "s1" }],
  },
  instructions: {
    name: "CLAUDE.md",
    data: text("instructions.md"),
    memories: [
      { content: "Answer in British English.", kind: "rule" },
      { content: "Tests: Run `npm test` before a commit\n  - and read its output" },
      { content: "Tests: Never skip a failing test" },
      { content: "Tests: To run one file:\n```sh\n# not a heading\n\n- not an item\n```" },
    ],
  },
  markdown: {
    name: "Release day.md",
    data: "---\ncreated: 2026-05-08 13:56\nmodified: 2026-05-09\n---\nDeploys go out on Fridays.\n",
    memories: [{ content: "Release day\n\nDeploys go out on Fridays.", created_at: MAY_8 }],
  },
  json: {
    name: "a.jsonl",
    data: text("plain.jsonl"),
    memories: [
      { content: "I moved to Lisbon in May", kind: "episode", thread: "t1", speaker: "Dana", ref: "t1:4" },
      { content: "Deploys go out on Fridays", project: "shop", importance: 0.8 },
      { content: "The café closes at five", pinned: true },
    ],
  },
  csv: {
    name: "table",
    data: text("table.csv"),
    memories: [
      { content: "Deploys go out on Fridays", importance: 0.8, project: "shop", pinned: true },
      { content: 'The café closes at five, "sharp"', created_at: "2026-03-21T00:00:00.000Z", pinned: false },
      { content: "Clear the cache\nwhen the build fails", category: "strategy" },
    ],
  },
  lines: {
    name: "a.txt",
    data: text("lines.txt"),
    memories: ["Deploys go out on Fridays", "The café closes at five, sharp", "Note, the gate sticks"].map(
      (content) => ({ content }),
    ),
  },
};

const SAVINGS = {
  "a byte order mark": (data) => `\uFEFF${data}`,
  CRLF: (data) => data.replaceAll("\n", "\r\n"),
  CR: (data) => data.replaceAll("\n", "\r"),
  "UTF-16LE": (data) => Buffer.from(`\uFEFF${data}`, "utf16le"),
  "UTF-16BE": (data) => Buffer.from(`\uFEFF${data}`, "utf16le").swap16(),
  "no last line end": (data) => data.trimEnd(),
  "empty lines at the end": (data) => `${data}\n\n \n`,
  gzip: (data) => gzipSync(data),
};

describe.each(formatsWith(HISTORIES.filter(({ name }) => name === "claude-code")).map(({ name }) => name))(
  "%s",
  (format) => {
    const { name, data, memories, skipped = 0, machineWritten } = CASES[format];

    test("is recognised and gives its memories as valid records", async () => {
      const found = await read(work.save(name, data));
      expect(found).toMatchObject({ formats: [format], memories, skipped, errors: [] });
      for (const record of found.records) expect(transferRecord.safeParse(record).error).toBeUndefined();
    });

    test("gives the same records again, by name, and however it was saved", async () => {
      const path = work.save(name, data);
      const { records } = await read(path);
      expect((await read(path, { format })).records).toEqual(records);
      for (const [saving, save] of machineWritten ? [] : Object.entries(SAVINGS)) {
        writeFileSync(path, save(data));
        expect({ saving, ...(await read(path)) }).toMatchObject({ saving, records, errors: [] });
      }
    });

    test("is found in a folder and in a zip archive", async () => {
      const file = format === "csv" ? "a.csv" : format === "yourmemory" ? "a.json" : name;
      const files = { [`export/${file}`]: Buffer.from(data), "export/photo.png": Buffer.alloc(9) };
      expect(await read(work.saveAll(files))).toMatchObject({ memories, errors: [] });
      expect(await read(work.save("a.zip", zipSync(files)))).toMatchObject({ memories, errors: [] });
    });
  },
);

test("the official server's observations and relations are linked, and dangling ones kept", async () => {
  const dangling = '{"type":"relation","from":"Dana","to":"Nobody","relationType":"knows"}';
  const { links, errors } = await read(work.save("m.jsonl", `${text("mcp-memory.jsonl")}\n{"type":"ent\n${dangling}`));
  expect(links).toEqual([
    ["Dana (person): Prefers morning meetings", "Dana (person): Speaks Portuguese"],
    ["Dana works at Acme", "Dana (person): Speaks Portuguese"],
    ["Dana works at Acme", "Acme (company)"],
    ["Dana knows Nobody", "Dana (person): Speaks Portuguese"],
  ]);
  expect(errors).toMatchObject([{ line: 4, message: "line 4 is not JSON." }]);
});

test("YourMemory's listing is recognised whatever the order of its keys", async () => {
  const { memories, ...rest } = JSON.parse(text("yourmemory/listing.json"));
  expect((await read(work.save("a.json", JSON.stringify({ memories, ...rest })))).formats).toEqual(["yourmemory"]);
});

test("a mem0 export that may be only a first page says so", async () => {
  const results = Array.from({ length: 20 }, (_, id) => ({ id, memory: `Fact ${id}` }));
  const noticesOf = async (page) => (await read(work.save("a.json", JSON.stringify(page)))).notices.join();
  expect(await noticesOf({ results })).toContain("exactly 20");
  expect(await noticesOf({ results: results.slice(1), next: "?page=2" })).toContain("more pages");
  expect(await noticesOf({ count: 20, next: null, results })).toBe("");
});

test("OpenMemory's zip gives each memory once, though both of its files hold them", async () => {
  const lines = text("openmemory.jsonl");
  const memories = lines
    .trim()
    .split("\n")
    .map((line) => ({ ...JSON.parse(line), app: undefined, app_id: "a1" }));
  const whole = Buffer.from(JSON.stringify({ user: { user_id: "dana" }, apps: [{ id: "a1" }], memories }, null, 2));
  const zip = zipSync({ "memories.json": whole, "memories.jsonl.gz": gzipSync(lines) });
  const { records } = await read(fixture("openmemory.jsonl"));
  expect((await read(work.save("a.zip", zip))).records).toEqual(records);
  expect((await read(work.save("memories.json", whole))).records).toEqual(records);
});

test("skillmem's export keeps kinds, projects, dates and links", async () => {
  const rule = "Never force-push to main\n\nIt rewrote a colleague's history once. See [[release-day]].";
  const note = "Release day\n\nDeploys go out on Fridays.";
  expect(await read(fixture("skillmem"))).toMatchObject({
    memories: [
      { content: rule, kind: "rule", created_at: "2026-12-25T12:12:04.000Z" },
      { content: note, project: "shop" },
      { content: expect.stringContaining("Clear the cache"), category: "strategy" },
    ],
    links: [[rule, note]],
  });
});

test("basic-memory's facts are memories of their own, linked to their notes", async () => {
  const { texts, links } = await read(fixture("basic-memory"));
  expect(texts).toEqual([
    "Burr Grinder (tip): Clean the burrs every month",
    "Burr Grinder: Conical burrs run cooler #hardware",
    expect.stringMatching(/^# Coffee Brewing\n\nWhat we learnt.*Buy a new grinder.*requires \[\[Burr Grinder/s),
    "Coffee Brewing (method): Pour over gives more clarity than a press #brewing (tested twice)",
    "Coffee Brewing (fact): Water is best at 96 °C",
  ]);
  expect(links.map((link) => link.map((text) => texts.indexOf(text)).join(">"))).toEqual(["1>0", "2>0", "3>2", "4>2"]);
});

test("a vault gives its notes, and says which other files it left out", async () => {
  const { texts, links, notices } = await read(
    work.saveAll({
      "Home.md": "See [[people/Dana|her page]] and ![[photo.png]].",
      "people/Dana.md": "---\ncreated: '{{date}}'\n---\n# Dana\n\n```\n- [code] is no fact\n```",
      "Empty.md": "",
      ".obsidian/app.json": '{"text": "a setting"}',
      ".trash/Old.md": "Thrown away",
      "budget.csv": "content\nRent",
    }),
  );
  expect(texts).toEqual([
    "Home\n\nSee [[people/Dana|her page]] and ![[photo.png]].",
    "# Dana\n\n```\n- [code] is no fact\n```",
  ]);
  expect(links).toEqual([texts]);
  expect(notices).toEqual(["Left out budget.csv; --format csv imports such files."]);
});

test("an edited note keeps its uid, and notes of one name in two folders do not share one", async () => {
  const path = work.save("Todo.md", "Paint the gate");
  const uidOf = async (file) => (await read(file)).memories[0].uid;
  const uid = await uidOf(path);
  writeFileSync(path, "Paint the gate blue");
  expect(await uidOf(path)).toBe(uid);
  expect(await uidOf(work.save("Todo.md", "Paint the gate"))).not.toBe(uid);
});

test("a note over the limit of a memory is split, and none of it is lost", async () => {
  const body = Array.from({ length: 40_000 }, (_, index) => `Строка номер ${index} дневника`).join("\n");
  const { texts } = await read(work.save("Diary.md", `# Diary\n${body}`));
  expect(texts.join("")).toBe(`# Diary\n${body}`);
  expect(Math.max(...texts.map((text) => Buffer.byteLength(text)))).toBeLessThanOrEqual(1_000_000);
});

test("a Markdown file that is only a list is a memory for each item", async () => {
  const { texts } = await read(work.save("facts.md", "# Dana\n- Speaks Portuguese\n- Likes tea\n"));
  expect(texts).toEqual(["Dana: Speaks Portuguese", "Dana: Likes tea"]);
});

test("a repository's AGENTS.md goes to its project", async () => {
  const repository = work.saveAll({ "AGENTS.md": "- Use tabs" });
  execFileSync("git", ["init", "-q", repository]);
  const { memories } = await read(`${repository}/AGENTS.md`);
  expect(memories).toEqual([{ kind: "rule", content: "Use tabs", project: basename(repository) }]);
});
