/** Builds dist/memory for this machine. */
import { join, relative } from "node:path";
import { compileExecutable } from "./bundle/executable.ts";
import { executableName, HOST } from "./bundle/targets.ts";
import { DIST } from "./paths.ts";
import { prepare } from "./prepare.ts";

await prepare();
const { path } = await compileExecutable(HOST, join(DIST, executableName("memory", HOST)));
console.error(`Built ${relative(".", path)} (${Math.round(Bun.file(path).size / 1e6)} MB)`);
