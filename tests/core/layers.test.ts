import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "../support/home.ts";

/** The other folders that each may take code from. Types may come from anywhere, except into core. */
const MAY_IMPORT = {
  core: [],
  platform: ["core"],
  wasm: ["core", "platform"],
  models: ["core", "platform"],
  storage: ["core", "platform", "transfer"],
  transfer: ["core", "platform", "clients"],
  clients: ["core", "platform", "transfer", "daemon"],
  daemon: ["core", "platform", "storage", "models", "wasm", "transfer", "clients"],
  mcp: ["core", "platform", "daemon", "clients"],
  http: ["core", "platform", "daemon", "mcp"],
  eval: ["core", "platform", "daemon", "clients", "transfer"],
  web: ["core"],
  cli: ["core", "platform", "daemon", "clients", "transfer", "mcp", "http", "eval"],
};

const files = Object.keys(MAY_IMPORT)
  .flatMap((folder) => [...new Bun.Glob(`${folder}/**/*.ts`).scanSync(ROOT)])
  .filter((file) => !file.startsWith("wasm/assembly"));
const sourceOf = (file) => readFileSync(join(ROOT, file), "utf8");
const transpiler = new Bun.Transpiler({ loader: "ts" });

test("imports point one way", () => {
  const wrong = files.flatMap((file) => {
    const [folder] = file.split("/");
    const source = folder === "core" ? sourceOf(file).replaceAll("import type", "import") : sourceOf(file);
    const targets = transpiler
      .scanImports(source)
      .filter(({ path }) => path.startsWith(".") && path.endsWith(".ts"))
      .map(({ path }) => join(dirname(file), path));
    return targets
      .filter((target) => ![folder, ...MAY_IMPORT[folder]].includes(target.split("/")[0]))
      .map((target) => `${file} → ${target}`);
  });
  expect(wrong).toEqual([]);
});

test("only platform knows the runtime, and core knows no files or sockets", () => {
  expect(
    files.filter((file) => !file.startsWith("platform/") && /\b(Bun|Deno)\.[a-zA-Z]|"bun:/.test(sourceOf(file))),
  ).toEqual([]);
  expect(
    files.filter((file) => file.startsWith("core/") && /"node:(fs|net|child_process|os)/.test(sourceOf(file))),
  ).toEqual([]);
});
