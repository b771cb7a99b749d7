import { afterAll, expect, test } from "bun:test";
import { Home } from "../support/home.ts";
import { openWindow } from "../support/mcp.ts";
import { filesHolding } from "../support/system.ts";

const shared = new Home();
afterAll(() => shared.dispose());

const failureOf = async (home: Home, args: string[]) => {
  const { code, stdout } = await home.run(["--json", ...args]);
  return { exit: code, ...JSON.parse(stdout).error };
};
const agentOf = async (home: Home, ...args: string[]) =>
  home.with({ MEMORY_API_KEY: (await home.json(["agent", "add", ...args])).api_key });
const textsOf = async (home: Home) => (await home.json(["list"])).memories.map(({ content }) => content).sort();

test("a key is shown once, is kept only as a hash, and dies when it is rotated or revoked", async () => {
  const home = shared.newUser();
  const { stdout, stderr } = await home.run(["agent", "add", "coder", "--write", "private"]);
  expect(stdout).toMatch(/^ym_[\w-]{43}\n$/);
  expect(stderr).toContain("cannot be shown again");
  const first = stdout.trim();
  expect(JSON.stringify(await home.json(["agent", "list"]))).not.toMatch(/ym_|hash/);

  const again = await home.json(["agent", "add", "coder"]);
  expect(again).toMatchObject({ agent_id: "coder", rotated: true, can_write: ["private"] });
  expect(await failureOf(home, ["list", "--api-key", first])).toMatchObject({ exit: 1, code: "unauthorized" });
  const { api_key } = await home.json(["agent", "rotate", "coder"]);
  await home.json(["remember", "--private", "The cache is cold on Mondays", "--api-key", api_key]);
  expect(filesHolding(home.path, api_key)).toEqual([]);

  await home.json(["agent", "revoke", "coder"]);
  expect((await failureOf(home, ["list", "--api-key", api_key])).code).toBe("unauthorized");
  expect((await failureOf(home, ["agent", "rotate", "coder"])).code).toBe("refused");
  expect((await failureOf(home, ["agent", "revoke", "nobody"])).code).toBe("not_found");
  expect(await textsOf(home)).toEqual(["The cache is cold on Mondays"]);
});

test("rights go by visibility, and reading can be limited to named agents", async () => {
  const home = shared.newUser();
  const [coder, tester, reviewer] = await Promise.all([
    agentOf(home, "coder", "--read", "shared,private"),
    agentOf(home, "tester", "--read", "shared", "--write", "shared"),
    agentOf(home, "reviewer", "--read", "coder", "--write", "none"),
  ]);
  await coder.json(["remember", "Builds use Bun"]);
  await coder.json(["remember", "--private", "My draft is in a gist"]);
  await tester.json(["remember", "Checkout is flaky"]);
  expect(await textsOf(coder)).toEqual(["Builds use Bun", "Checkout is flaky", "My draft is in a gist"]);
  expect(await textsOf(tester)).toEqual(["Builds use Bun", "Checkout is flaky"]);
  expect(await textsOf(reviewer)).toEqual(["Builds use Bun"]);
  expect((await failureOf(tester, ["remember", "--private", "Mine"])).code).toBe("forbidden");
  expect((await failureOf(reviewer, ["forget", "1"])).code).toBe("forbidden");
});

test("a key fixes the user in every tool, and gives no say over keys, users or approvals", async () => {
  const [home, other] = [shared.newUser(), shared.newUser()];
  await other.json(["remember", "The vault is in Zurich"]);
  const agent = await agentOf(home, "coder");
  const identity = { api_key: agent.env.MEMORY_API_KEY, user_id: other.env.MEMORY_USER };
  await using window = await openWindow(other);
  expect((await window.call("recall_memory", { query: "vault Zurich", ...identity })).memoriesFound).toBe(0);
  expect((await window.call("get_memory", { id: 1, ...identity })).isError).toBe(true);
  await window.call("store_memory", { content: "Always run the linter", kind: "rule", ...identity });
  expect(await home.json(["show", "1"])).toMatchObject({ agent_id: "coder", origin: "agent", approved: false });

  for (const args of ["agent add sub", "agent revoke coder", "agent list", "user add eve", "team list"]) {
    expect((await failureOf(agent, args.split(" "))).code).toBe("forbidden");
  }
  expect((await agent.onTerminal(["approve", "1"])).code).toBe(1);
});

test("names that mean something else are refused", async () => {
  for (const args of ["agent add User", "agent add shared", "agent add a --write all", "user add team:x"]) {
    expect((await failureOf(shared, args.split(" "))).exit).toBe(2);
  }
});

test("a new agent under a revoked one's name starts without its private memories, unless it is to inherit them", async () => {
  const home = shared.newUser();
  const add = async (...flags) => ["--api-key", (await home.json(["agent", "add", "coder", ...flags])).api_key];
  const seen = async (key) => (await home.json(["list", ...key])).memories.map(({ content }) => content);
  await home.json(["remember", "My scratch branch is wip-7", "--private", ...(await add())]);
  await home.json(["agent", "revoke", "coder"]);
  expect(await seen(await add("--inherit"))).toHaveLength(1);
  await home.json(["agent", "revoke", "coder"]);
  expect(await seen(await add())).toEqual([]);
  expect(await seen([])).toHaveLength(1);
});
