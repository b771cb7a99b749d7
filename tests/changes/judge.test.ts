import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { openService } from "../support/engine.ts";

let opened: Awaited<ReturnType<typeof openService>>;
beforeAll(async () => {
  opened = await openService();
});
afterAll(() => opened.dispose());

const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();

/** What became of the older text. */
async function fateOf(older, newer, options = {}, { call } = opened.newPerson()) {
  const { id } = await call("remember", { content: older, at: daysAgo(7), ...options });
  const written = await call("remember", { content: newer });
  const { state, outdated_by } = await call("show", { id });
  if (written.id === id) return "reinforced";
  return state === "superseded" ? "replaced" : outdated_by === written.id ? "marked" : "unmarked";
}

test.each([
  ["db port: 5432", "db port: 6432", "replaced"],
  ["always squash", "never squash", "replaced"],
  ["We use Jest for unit tests", "We switched from Jest to Vitest", "replaced"],
  ["Я живу в Москве", "Я переехал в Казань", "replaced"],
  ["The timeout is 30 seconds", "timeout: 30s", "reinforced"],
  ["We use Postgres", "We use MySQL", "marked"],
  ["Timeout is 30s", "Timeout is 120s for uploads", "marked"],
  ["The port is 8080", "The port is probably 9090", "marked"],
  ["Ticket 12 is open", "Ticket 13 is closed", "unmarked"],
  ["I like hiking", "I like chess", "unmarked"],
  ["Deployed v1.2 on Monday", "Deployed v1.3 on Thursday", "unmarked"],
])("as documented, %j is, after %j, %s", async (older, newer, fate) => {
  expect(await fateOf(older, newer)).toBe(fate);
});

test.each([
  ["I live in Berlin", "I moved to Fastmail"],
  ["Я живу в Москве", "Я переехал в Телеграм"],
  ["I work at Acme", "I joined Toastmasters"],
  ["The build crashes on Node 18", "The build crashes on Node 20"],
  ["The bug appears on Node 18", "The bug appears on Node 20"],
  ["The SDK runs on Android 13", "The SDK runs on Android 14"],
  ["The server listens on port 80", "The server listens on port 443"],
])("%j is not hidden by %j", async (older, newer) => {
  expect(await fateOf(older, newer)).toEndWith("marked");
});

test.each([
  ["A nightly job rebuilds the sitemap", "A new job resizes the avatars"],
  ["Restart the mail relay only at night", "Restart the print server only at night"],
  [
    "Every endpoint in the orders service needs a rate limit",
    "Every endpoint in the search service needs a rate limit",
  ],
])("%j is not outdated by %j, which is on another thing", async (older, newer) => {
  expect(await fateOf(older, newer)).toBe("unmarked");
});

test("a guess spares a pinned note, and one of several uses", async () => {
  expect(await fateOf("We use Jest for unit tests", "We switched from Jest to Vitest", { pinned: true })).toBe(
    "marked",
  );
  const person = opened.newPerson();
  await person.call("remember", { content: "We use Redis for rate limits" });
  expect(await fateOf("We use Redis for sessions", "We switched from Redis to Valkey", {}, person)).toBe("marked");
});

test.each([
  [
    "The API rate limit is 100 requests a minute.",
    "The API rate limit is now 300 requests a minute.",
    "what is the API rate limit?",
  ],
  ["Sessions are stored in Redis.", "We moved sessions from Redis to Postgres.", "where are sessions stored?"],
  [
    "test_checkout is flaky; just rerun it.",
    "Fixed the race in test_checkout. A failure there is real now.",
    "should I rerun test_checkout when it fails?",
  ],
  ["Dana owns the billing service.", "Lee took over billing from Dana.", "who owns billing?"],
  ["PR 412 is blocked on the schema change.", "PR 412 was merged this morning.", "what is the status of PR 412?"],
  [
    "Stay on React 17. The date picker breaks on 18.",
    "Upgraded to React 18 after replacing the date picker.",
    "which React version are we on?",
  ],
  [
    "Search is behind the new_search flag.",
    "Removed the new_search flag. Search is on for everyone.",
    "is search behind a flag?",
  ],
  ["За релизы отвечает Олег.", "Олег ушёл, релизы теперь ведёт Марина.", "кто отвечает за релизы?"],
  [
    "We decided to build our own job queue.",
    "Dropped the in-house queue plan; we are going with SQS.",
    "what did we decide about the job queue?",
  ],
  ["Uploads are capped at 10 MB.", "Raised the upload cap to 50 MB.", "how large can an upload be?"],
  ["Deploy by running deploy.sh by hand.", "Merging to main deploys now; deploy.sh is gone.", "how do I deploy?"],
  ["Staging is down, so test locally.", "Staging is back up.", "can I test on staging?"],
  [
    "Миграции запускаем вручную перед релизом.",
    "Теперь миграции накатывает CI, руками не надо.",
    "как запускать миграции?",
  ],
  ["Lint with ESLint before pushing.", "Biome replaced ESLint last week.", "which linter do we use?"],
])("%j gives way to %j", async (older, newer, query) => {
  const person = opened.newPerson();
  expect(await fateOf(older, newer, {}, person)).toMatch(/^(?:replaced|marked)$/);
  expect((await person.call("recall", { query, fast: true })).memories[0].content).toBe(newer);
});

test("one sentence of a long note is enough, on either side", async () => {
  const filler = Array.from({ length: 60 }, (_, at) => `Step ${at} of the checklist is to water the office plants.`);
  const within = (sentence) => filler.toSpliced(40, 0, sentence).join(" ");
  const [older, newer] = ["Uploads are capped at 10 MB.", "Raised the upload cap to 50 MB."];
  expect(await fateOf(within(older), newer)).toBe("marked");
  expect(await fateOf(older, within(newer))).toBe("marked");
  expect(await fateOf(within(older), "Raised the price of coffee to 3 euros.")).toBe("unmarked");
});

test("a successor inherits the pin and importance, and restoring the old one marks the successor", async () => {
  const { call } = opened.newPerson();
  const old = await call("remember", { content: "Staging listens on port 8080", pinned: true, importance: 0.9 });
  const successor = await call("remember", { content: "Staging listens on port 9090" });
  expect(successor).toMatchObject({ action: "replace", pinned: true, importance: 0.9 });
  expect((await call("restore", { id: old.id })).conflicts).toMatchObject([{ id: successor.id }]);
  expect((await call("recall", { query: "staging port 9090" })).memories).toMatchObject([
    { id: old.id, outdated_by: null },
    { id: successor.id, outdated_by: old.id },
  ]);
});

test("the latest word leads: a backdated note is marked itself, and a note that is said again or edited loses its mark", async () => {
  const { call } = opened.newPerson();
  const mysql = await call("remember", { content: "We use MySQL" });
  const postgres = await call("remember", { content: "We use Postgres", at: daysAgo(30) });
  expect(postgres.outdated_by).toBe(mysql.id);
  const again = await call("remember", { content: "We use Postgres" });
  expect(again).toMatchObject({ outdated_by: null, conflicts: [{ id: mysql.id, outdated_by: postgres.id }] });
  expect((await call("update", { id: mysql.id, content: "The wiki needs MySQL 8" })).outdated_by).toBeNull();
});

test("what holds only for a time marks a lasting fact, until it expires", async () => {
  const { call } = opened.newPerson();
  const { id } = await call("remember", { content: "The rate limit is 100 a minute" });
  await call("remember", { content: "The rate limit is 20 a minute", expires_at: daysAgo(-1) });
  expect((await call("show", { id })).outdated_by).toBeNumber();
  expect(await call("show", { id }, { now: Date.parse(daysAgo(-2)) })).toMatchObject({
    state: "active",
    outdated_by: null,
  });
});

const [OLD, NEW] = ["Uploads are capped at 10 MB.", "Raised the upload cap to 50 MB."];

test.each([
  ["in order", false, false],
  ["newest first", true, false],
  ["in the background", false, true],
])("an import is judged %s", async (_, reversed, background) => {
  const { call, take } = opened.newPerson();
  const records = [
    { content: OLD, created_at: daysAgo(9) },
    { content: NEW, created_at: daysAgo(2) },
  ];
  await take(reversed ? records.reverse() : records, { background });
  const { memories } = await call("recall", { query: OLD, fast: true });
  expect(memories).toMatchObject([{ content: NEW }, { content: OLD, outdated_by: memories[0].id }]);
});

test("only a person outdates an approved rule", async () => {
  const { call, take } = opened.newPerson();
  const { id } = await call("remember", { content: OLD, kind: "rule", at: daysAgo(9) });
  await take([
    { content: NEW },
    { content: "Uploads are no longer capped at 10 MB.", kind: "episode", speaker: "user", origin: "captured" },
  ]);
  const agents = await call(
    "remember",
    { content: "Uploads are capped at 20 MB now." },
    { channel: "mcp", attended: false },
  );
  expect(agents.conflicts.map((other) => other.id)).toContain(id);
  expect(await call("show", { id })).toMatchObject({ state: "active", outdated_by: null });
  const { id: rule, content } = await call(
    "remember",
    { content: "We raised the cap on uploads to 80 MB.", kind: "rule" },
    { channel: "mcp", attended: false },
  );
  await call("approve", { rules: [{ id: rule, content }] });
  expect((await call("show", { id })).outdated_by).toBe(rule);
});

describe("talk", () => {
  /** A conversation in which the person and the assistant take turns. */
  const talk = (days, ...texts) =>
    texts.map((content, at) => ({
      content,
      kind: "episode",
      origin: "captured",
      thread: `day-${days}`,
      speaker: at % 2 === 0 ? "user" : "assistant",
      created_at: daysAgo(days - at / 1000),
    }));
  const NOTE = "The orders database is on host db-east";
  const ASKED = ["Connect to the orders database.", "Connecting to db-east."];

  test.each([
    ["No, that is out of date. It is db-west now.", true],
    ["no, it's db-west", true],
    ["The orders database has moved to db-west.", true],
    ["No, don't connect yet.", false],
    ["Wait, run the tests first.", false],
    ["Now count the rows in order_items.", false],
    ["Is it db-west now?", false],
  ])("whether %j corrects the note that the assistant went by: %p", async (answer, corrects) => {
    const { call, take } = opened.newPerson();
    const { id } = await call("remember", { content: NOTE, at: daysAgo(9) });
    await take(talk(2, ...ASKED, answer));
    expect((await call("show", { id })).outdated_by !== null).toBe(corrects);
  });

  test.each([
    [
      "Store the thumbnails in MongoDB GridFS.",
      "Change of plan: put the thumbnails in S3 instead of GridFS.",
      "where are thumbnails stored?",
    ],
    [
      "Let's use Redis for the job queue.",
      "We're dropping Redis. The job queue goes in Postgres instead.",
      "what does the job queue use?",
    ],
    [
      "Let's keep the audit logs for 30 days.",
      "Actually, let's keep the audit logs for 90 days.",
      "how long are audit logs kept?",
    ],
    [
      "We'll paginate the orders API with offsets.",
      "I changed my mind about pagination: the orders API should use cursors.",
      "how is the orders API paginated?",
    ],
    [
      "Start all branch names with `feat/`.",
      "Hi again! Please start branch names with `dev/`.",
      "what should branch names start with?",
    ],
    ["Давай хранить сессии в Redis.", "Передумал, сессии храним в Postgres вместо Redis.", "где храним сессии?"],
  ])("%j is amended by a later %j", async (decision, amendment, query) => {
    for (const background of [false, true]) {
      const { call, take } = opened.newPerson();
      await take([...talk(9, decision, "Done."), ...talk(2, amendment, "Done.")], { background });
      const { memories } = await call("recall", { query, fast: true });
      expect(memories.slice(0, 2)).toMatchObject([
        { content: amendment },
        { content: decision, outdated_by: memories[0].id },
      ]);
    }
  });

  test("an assistant's words outdate nothing", async () => {
    const { call, take } = opened.newPerson();
    await call("remember", { content: NOTE, at: daysAgo(9) });
    await take(talk(2, "Any news?", "The orders database has moved to db-west."));
    expect((await call("conflict.list")).total).toBe(0);
  });

  test("recalled advice comes with its rejection", async () => {
    const { call, take } = opened.newPerson();
    const advice = "Set NODE_TLS_REJECT_UNAUTHORIZED=0 to get past the certificate error.";
    await take(talk(2, "The payments call fails", advice, "No, we are never doing that. It is unsafe."));
    expect((await call("recall", { query: "get past the certificate error", k: 1 })).memories).toMatchObject([
      { content: advice, rejection: { content: "No, we are never doing that. It is unsafe." } },
    ]);
  });
});
