import { afterAll, expect, test } from "bun:test";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { remedyFor } from "../../platform/onnx-addon.ts";
import { cachedStep } from "../../scripts/cached-step.ts";
import { sha256 } from "../../scripts/models/download.ts";
import { desktopBundle } from "../../scripts/release/mcpb.ts";
import { thirdPartyNotices } from "../../scripts/release/notices.ts";
import { ROOT } from "../support/home.ts";

const folder = mkdtempSync(join(tmpdir(), "memory-test-"));
afterAll(() => rmSync(folder, { recursive: true }));

test("a step runs again only when its source changes or its output is gone", async () => {
  const source = join(folder, "source");
  let runs = 0;
  const step = () => cachedStep({ name: "step", folder, sources: [source] }, async () => ({ output: `run ${++runs}` }));
  writeFileSync(source, "one");
  await step();
  await step();
  expect(runs).toBe(1);
  writeFileSync(source, "two");
  await step();
  rmSync(join(folder, "output"));
  await step();
  expect(readFileSync(join(folder, "output"), "utf8")).toBe("run 3");
});

test("a download with another hash is refused and not kept", async () => {
  await using hub = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response("tampered") });
  const model = { repository: "some/model", revision: "abc", files: { "config.json": sha256(Buffer.from("real")) } };
  const script = `import { download } from "./scripts/models/download.ts"; await download(${JSON.stringify(model)}, "config.json")`;
  const env = { HF_ENDPOINT: hub.url.origin, MEMORY_BUILD_CACHE: folder };
  const { exitCode, stderr } = await Bun.$`${process.execPath} -e ${script}`.cwd(ROOT).env(env).quiet().nothrow();
  expect(exitCode).toBe(1);
  expect(String(stderr)).toContain(`not the pinned ${model.files["config.json"]}`);
  expect(existsSync(join(folder, "some/model/config.json"))).toBe(false);
});

test("a desktop bundle's manifest starts the server that it holds", () => {
  const path = join(folder, "executable");
  writeFileSync(path, "machine code");
  const files = unzipSync(desktopBundle({ path, target: { platform: "win32", arch: "x64" } }, { LICENSE: "MIT" }));
  const { server } = JSON.parse(strFromU8(files["manifest.json"]));
  expect(server.mcp_config.command).toEndWith("/server/memory.exe");
  expect(strFromU8(files[server.entry_point])).toBe("machine code");
  expect(strFromU8(files.LICENSE)).toBe("MIT");
});

test("a macOS bundle starts from a path with spaces, though it was unpacked without the right to execute", async () => {
  const path = join(folder, "script");
  writeFileSync(path, '#!/bin/sh\necho "started $1"');
  const files = unzipSync(desktopBundle({ path, target: { platform: "darwin", arch: "arm64" } }, {}));
  const { entry_point, mcp_config } = JSON.parse(strFromU8(files["manifest.json"])).server;
  const unpacked = join(folder, "Claude's Extensions");
  mkdirSync(join(unpacked, "server"), { recursive: true });
  writeFileSync(join(unpacked, entry_point), files[entry_point], { mode: 0o600 });
  const words = [mcp_config.command, ...mcp_config.args].map((word) => word.replace(/\$\{__dirname\}/, unpacked));
  expect(await Bun.$`${words}`.text()).toBe("started mcp\n");
});

test("the release uses no action that is built for Node 20", () => {
  const firstOnNode24 = { checkout: 5, "setup-node": 5, cache: 5, "upload-artifact": 6, "download-artifact": 7 };
  const used = [
    ...readFileSync(join(ROOT, ".github/workflows/release.yml"), "utf8").matchAll(/actions\/(\S+)@v(\d+)/g),
  ];
  expect(used).not.toBeEmpty();
  for (const [, name, major] of used) expect(Number(major)).toBeGreaterThanOrEqual(firstOnNode24[name]);
});

test("on Windows, a native library that does not load is laid to the missing runtime, not to a mount", () => {
  expect(remedyFor("C:\\home", "win32")).toMatch(/^(?!.*noexec).*Visual C\+\+/);
});

test("the notices name both models, and each bundled package once with its licence", () => {
  const sources = ["zod/index.js", "zod/v4/core/core.js", "@electric-sql/pglite/dist/index.js"];
  const notices = thirdPartyNotices([
    ...sources.map((path) => join(ROOT, "node_modules", path)),
    join(ROOT, "main.ts"),
  ]);
  expect(notices).toContain("granite-embedding-97m-multilingual-r2 (Apache-2.0)");
  expect(notices).toContain("ms-marco-MiniLM-L6-v2 (Apache-2.0)");
  expect(notices.match(/^(zod|@electric-sql\/pglite) \d/gm)).toHaveLength(2);
  expect(notices).toContain("Permission is hereby granted");
});
