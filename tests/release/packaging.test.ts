import { afterAll, expect, test } from "bun:test";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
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

test("the notices name both models, and each bundled package once with its licence", () => {
  const sources = ["zod/index.js", "zod/v4/core/core.js", "@electric-sql/pglite/dist/index.js"];
  const notices = thirdPartyNotices([
    ...sources.map((path) => join(ROOT, "node_modules", path)),
    join(ROOT, "main.ts"),
  ]);
  expect(notices).toContain("paraphrase-multilingual-MiniLM-L12-v2 (Apache-2.0)");
  expect(notices).toContain("ms-marco-MiniLM-L6-v2 (Apache-2.0)");
  expect(notices.match(/^(zod|@electric-sql\/pglite) \d/gm)).toHaveLength(2);
  expect(notices).toContain("Permission is hereby granted");
});
