import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ADAPTERS } from "../../clients/registry.ts";
import { ROOT } from "../support/home.ts";

/** From the top. A folder imports only from the rows below its own, and from what `BESIDE` names. */
const LAYERS = [
  ["cli"],
  ["mcp", "http", "web", "eval"],
  ["daemon"],
  ["clients", "sync", "team"],
  ["rpc", "storage", "models"],
  ["transfer", "home", "wasm"],
  ["platform"],
  ["core"],
];
/** The HTTP server also serves MCP, and the page knows the types of its server. */
const BESIDE = { http: ["mcp"], web: ["http"] };

const files = LAYERS.flat()
  .flatMap((folder) => [...new Bun.Glob(`${folder}/**/*.ts`).scanSync(ROOT)])
  .filter((file) => !file.startsWith("wasm/assembly"));
const sourceOf = (file) => readFileSync(join(ROOT, file), "utf8");
const folderOf = (file) => file.split("/")[0];

/** Types count, and so do imports that are put off until they are needed. */
const imports = new Map(
  files.map((file) => [
    file,
    [...sourceOf(file).matchAll(/(?:from|import)[\s(]*"(\.[^"]*\.ts)"/g)].map(([, path]) => join(dirname(file), path)),
  ]),
);

test("imports point down", () => {
  const depthOf = (file) => LAYERS.findIndex((row) => row.includes(folderOf(file)));
  const isAllowed = (from, to) =>
    depthOf(to) > depthOf(from) || [folderOf(from), ...(BESIDE[folderOf(from)] ?? [])].includes(folderOf(to));
  const wrong = [...imports].flatMap(([from, all]) =>
    all.filter((to) => !isAllowed(from, to)).map((to) => `${from} → ${to}`),
  );
  expect(wrong).toEqual([]);
});

test("no file imports itself, by however many steps", () => {
  const cleared = new Set();
  function circlesFrom(file, path) {
    if (path.includes(file)) return [[...path.slice(path.indexOf(file)), file].join(" → ")];
    if (cleared.has(file)) return [];
    const circles = (imports.get(file) ?? []).flatMap((next) => circlesFrom(next, [...path, file]));
    cleared.add(file);
    return circles;
  }
  expect(files.flatMap((file) => circlesFrom(file, []))).toEqual([]);
});

test("core and the daemon name no client", () => {
  // git is a history here, but to a lesson it is a program like any other.
  const names = new RegExp(
    ADAPTERS.filter(({ id }) => id !== "git")
      .flatMap(({ id, title }) => [`"${id}"`, `clients/${id}/`, ...(title.includes(" ") ? [title] : [])])
      .join("|"),
  );
  expect(files.filter((file) => /^(core|daemon)\//.test(file) && names.test(sourceOf(file)))).toEqual([]);
});

test("only platform knows the runtime, and core knows no files or sockets", () => {
  expect(
    files.filter((file) => !file.startsWith("platform/") && /\b(Bun|Deno)\.[a-zA-Z]|"bun:/.test(sourceOf(file))),
  ).toEqual([]);
  expect(
    files.filter((file) => file.startsWith("core/") && /"node:(fs|net|child_process|os)/.test(sourceOf(file))),
  ).toEqual([]);
});
