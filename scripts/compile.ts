/** Builds dist/memory for this machine. With `--all`, builds a release for every target in dist/release. */
import { join, relative } from "node:path";
import { parseArgs } from "node:util";
import { compileExecutable } from "./bundle/executable.ts";
import { executableName, HOST } from "./bundle/targets.ts";
import { DIST } from "./paths.ts";
import { prepare } from "./prepare.ts";
import { buildRelease } from "./release/release.ts";

const { values } = parseArgs({ options: { all: { type: "boolean" } } });
await prepare();
if (values.all) {
  await buildRelease();
} else {
  const { path } = await compileExecutable(HOST, join(DIST, executableName("memory", HOST)));
  console.error(`Built ${relative(".", path)} (${Math.round(Bun.file(path).size / 1e6)} MB)`);
}
