import { afterAll, expect, test } from "bun:test";
import { join } from "node:path";
import fc from "fast-check";
import { normaliseRemote } from "../../home/project.ts";
import { Home } from "../support/home.ts";
import { git } from "../support/system.ts";

const home = new Home();
afterAll(() => home.dispose());

function repository(name, remote?: string) {
  const cwd = home.folder(name);
  git(cwd, "init", "-q");
  git(cwd, "commit", "-q", "--allow-empty", "-m", name);
  if (remote) git(cwd, "remote", "add", "origin", remote);
  return cwd;
}

test("a repository, its worktree, a subfolder and a clone share memories", async () => {
  const me = home.newUser();
  const cwd = repository("shop", "git@example.com:acme/shop.git");
  git(cwd, "worktree", "add", "-q", join(home.dir, "shop-fix"));
  await me.json(["remember", "The checkout uses Stripe", "--path", "pay.ts"], {
    cwd: home.folder("shop/packages/web"),
  });
  for (const elsewhere of [
    cwd,
    join(home.dir, "shop-fix"),
    repository("clone", "https://token@example.com/acme/shop"),
  ]) {
    expect((await me.json(["list"], { cwd: elsewhere })).memories).toMatchObject([
      { project: "shop", context_paths: ["packages/web/pay.ts"] },
    ]);
  }
});

test("a repository with no remote is known by its root commit, and stays itself when it gains one", async () => {
  const me = home.newUser();
  const cwd = repository("local");
  await me.json(["remember", "The parser is generated"], { cwd });
  git(home.dir, "clone", "-q", cwd, "local-copy");
  git(cwd, "remote", "add", "origin", "https://example.com/acme/local.git");
  for (const folder of [cwd, join(home.dir, "local-copy")])
    expect((await me.json(["list"], { cwd: folder })).total).toBe(1);
});

test("two folders with one name do not share, until they are merged", async () => {
  const me = home.newUser();
  const [one, two] = [home.folder("one/api"), home.folder("two/api")];
  await me.json(["remember", "The API is written in Go"], { cwd: one });
  await me.json(["remember", "Invoices are sent monthly"], { cwd: two });
  await me.json(["remember", "My name is Dana", "--global"], { cwd: two });
  expect(await me.run(["recall", "which language is the API written in"], { cwd: two })).toMatchObject({
    code: 0,
    stdout: "",
    stderr: expect.stringContaining("api"),
  });
  expect(await me.recall("what is my name", [], { cwd: one })).toContain("My name is Dana");
  expect(await me.recall("API language", ["--project", one], { cwd: two })).toContain("The API is written in Go");

  await me.json(["project", "merge", "api-2", "api"]);
  await me.json(["project", "rename", "api", "billing"]);
  expect((await me.json(["project", "list"], { cwd: two })).projects).toMatchObject([
    { name: "billing", memories: 2, current: true },
  ]);
  await me.json(["project", "link", "billing"], { cwd: home.folder("docs") });
  expect((await me.json(["list"], { cwd: join(home.dir, "docs") })).total).toBe(3);
});

test("a small project's answers are not crowded out by a large one's, nor joined to them", async () => {
  const me = home.newUser();
  const small = ["Deploy with the blue script", "Deployment needs a green build", "Deploys are announced in chat"];
  await me.import([
    ...Array.from({ length: 5000 }, (_, i) => ({ content: `Deploy ${i} done`, project: "large" })),
    ...small.map((content) => ({ content, project: "small" })),
  ]);
  expect((await me.recall("deploy", ["--project", "small", "-k", "50"])).sort()).toEqual(small.sort());
}, 600_000);

test("every spelling of a remote is one project", () => {
  const name = fc.stringMatching(/^[a-z][a-z0-9-]{1,10}$/);
  fc.assert(
    fc.property(name, name, name, (host, owner, repo) => {
      const spellings = [
        `git@${host}.org:${owner}/${repo}.git`,
        `ssh://git@${host}.org:22/${owner}/${repo}`,
        `https://me:secret@${host.toUpperCase()}.org/${owner}/${repo}.git/`,
      ];
      expect(spellings.map(normaliseRemote)).toEqual(spellings.map(() => `${host}.org/${owner}/${repo}`));
    }),
    { seed: 1 },
  );
  for (const local of ["/srv/git/shop.git", "../shop", "C:\\code\\shop", "file:///srv/shop"])
    expect(normaliseRemote(local)).toBeUndefined();
});
