import { afterAll, expect, test } from "bun:test";
import { mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { resolveProject } from "../../home/project.ts";
import { openService } from "../support/engine.ts";
import { git } from "../support/system.ts";

const { newPerson, home, dispose } = await openService();
afterAll(dispose);

function world() {
  const { call, user } = newPerson();
  const at = (name) => join(home, user, name);
  const folder = (name) => mkdirSync(at(name), { recursive: true }) ?? at(name);
  const inside = (name) => ({ project: resolveProject(at(name)) });
  return {
    at,
    folder,
    call,
    repository(name, remote?) {
      folder(name);
      git(at(name), "init", "-q");
      git(at(name), "commit", "-q", "--allow-empty", "-m", crypto.randomUUID());
      if (remote) git(at(name), "remote", "add", "origin", remote);
    },
    remember: (name, content) => call("remember", { content }, inside(name)),
    seen: async (name) => (await call("list", {}, inside(name))).memories.map(({ content }) => content).sort(),
  };
}

test("clones of one template are projects of their own, and a moved one stays itself", async () => {
  const { at, repository, remember, seen } = world();
  repository("template");
  for (const name of ["one", "two"]) {
    git(at(""), "clone", "-q", "template", name);
    git(at(name), "remote", "remove", "origin");
    git(at(name), "commit", "-q", "--allow-empty", "-m", name);
  }
  await remember("one", "The parser is generated");
  expect(await seen("two")).toEqual([]);
  await remember("two", "Invoices go out monthly");
  renameSync(at("one"), at("moved"));
  expect([await seen("moved"), await seen("two")]).toEqual([["The parser is generated"], ["Invoices go out monthly"]]);
});

test("a project keeps its identity through a new remote, and leaves the old one to others", async () => {
  const { at, repository, remember, seen } = world();
  repository("api", "https://example.com/starter/api.git");
  await remember("api", "The API is written in Go");
  git(at("api"), "remote", "set-url", "origin", "https://example.com/acme/api.git");
  expect(await seen("api")).toEqual(["The API is written in Go"]);
  expect(await remember("api", "Invoices go out monthly")).toMatchObject({ project: "api" });
  git(at(""), "clone", "-q", "api", "other");
  git(at("other"), "remote", "set-url", "origin", "https://example.com/starter/api.git");
  expect(await seen("other")).toEqual([]);

  rmSync(at("api"), { recursive: true });
  repository("api", "https://example.com/somebody/else.git");
  expect(await seen("api")).toEqual([]);
});

test("a subfolder without git is the project above it, and a submodule sees its parent", async () => {
  const { at, folder, repository, remember, seen } = world();
  folder("thesis/src");
  await remember("thesis", "The defence is in June");
  expect(await remember("thesis/src", "Plots are made with gnuplot")).toMatchObject({ project: "thesis" });
  expect(await seen("thesis/src")).toHaveLength(2);

  repository("lib");
  repository("shop", "https://example.com/acme/shop.git");
  git(at("shop"), "-c", "protocol.file.allow=always", "submodule", "add", "-q", at("lib"), "vendor/lib");
  await remember("shop", "The checkout uses Stripe");
  expect(await seen("shop/vendor/lib")).toEqual(["The checkout uses Stripe"]);
});
