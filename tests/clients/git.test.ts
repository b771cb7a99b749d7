import { afterAll, beforeAll, expect, test } from "bun:test";
import { Home } from "../support/home.ts";
import { PATIENT } from "./window.ts";

const home = new Home(PATIENT);
const cwd = home.folder("shop");
afterAll(() => home.dispose());

const WHY = "Round VAT half to even\n\nSwiss auditors reject invoices whose totals drift upwards.";
let minutes = 0;

function git(...args) {
  const date = `${1_770_000_000 + 60 * minutes++} +0000`;
  const env = { ...home.env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
  const ran = Bun.spawnSync(["git", "-c", "user.name=Dana", "-c", "user.email=dana@example.com", ...args], {
    cwd,
    env,
  });
  expect(ran.exitCode).toBe(0);
}

function commit(message, file, ...flags) {
  home.write(`shop/${file}`, crypto.randomUUID());
  git("add", ".");
  git("commit", "--allow-empty-message", "-m", message, ...flags);
}

const json = (...args) => home.json(args, { cwd });
const subjects = async (...filter) =>
  (await json("list", ...filter)).memories.map(({ content }) => content.split("\n")[0]);
const hook = async (event, fields) =>
  (await home.run(["hook", event], { stdin: JSON.stringify({ session_id: crypto.randomUUID(), cwd, ...fields }) }))
    .stdout;

beforeAll(async () => {
  git("init", "-b", "main");
  commit(`${WHY}\n\nSigned-off-by: Dana <dana@example.com>`, "old/täx rate.py");
  commit(
    "Bump lodash from 1 to 2",
    "package.json",
    "--author=dependabot[bot] <1+dependabot[bot]@users.noreply.github.com>",
  );
  commit("", "empty.txt");
  git("checkout", "-b", "side");
  commit("Fix typo", "README.md", "--author=Abbot <talbot@example.com>");
  git("checkout", "main");
  git("merge", "--no-ff", "side");
  git("mv", "old", "src");
  git("commit", "-m", "Move the sources");
  commit("Retry the payment webhook three times, since Stripe drops late acknowledgements", "src/webhook.py");
  await json("import", "--format", "git");
});

test("commits come with their author, date and files, and without merges, bots and empty messages", async () => {
  expect(await subjects()).toEqual([
    expect.stringContaining("Retry"),
    "Move the sources",
    "Fix typo",
    "Round VAT half to even",
  ]);
  expect((await json("list")).memories.at(-1)).toMatchObject({
    content: expect.stringMatching(`^${WHY}\n\nCommit \\w{10}, in src/täx rate.py$`),
    ...{ speaker: "Dana", project: "shop", client: "git", created_at: "2026-02-02T02:42:00.000Z" },
  });
});

test("a file's past is listed under the name that it has now, and is recalled", async () => {
  expect(await subjects("--path", "src/täx rate.py")).toEqual(["Move the sources", "Round VAT half to even"]);
  expect((await home.recall("history of webhook.py", [], { cwd }))[0]).toContain("Stripe");
});

test("hooks tell a commit only for a question about the past, or for a file whose last change it explains", async () => {
  const opening = (file_path) => hook("tool", { tool_name: "Read", tool_input: { file_path } });
  expect(await hook("prompt", { prompt: "Why do we round VAT half to even?" })).toContain("Swiss auditors");
  expect(await opening("src/webhook.py")).toMatch(/a commit to webhook.py, said by Dana.*Stripe/);
  const silent = [
    await hook("session-start"),
    await hook("prompt", { prompt: "Can you round the VAT on invoices half to even?" }),
    await opening("README.md"),
  ];
  expect(silent).toEqual(["", "", ""]);
});

test("a second import adds only what is new, also after history was rewritten", async () => {
  git("commit", "--amend", "--no-edit");
  commit("Cache the price list", "src/prices.py");
  expect((await json("import", "--format", "git")).imported).toBe(1);
  expect(await json("import", cwd, "--format", "git")).toMatchObject({ imported: 0, updated: 0, skipped: 5 });
});

test("outside a repository, the import says what is missing", async () => {
  expect(await home.run(["import", "--format", "git"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(".git is not there"),
  });
});
