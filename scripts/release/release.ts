import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compileExecutable, type Executable } from "../bundle/executable.ts";
import { nameOf, RELEASE_TARGETS, releaseName } from "../bundle/targets.ts";
import { sha256 } from "../models/download.ts";
import { RELEASE, ROOT } from "../paths.ts";
import { desktopBundle } from "./mcpb.ts";
import { thirdPartyNotices } from "./notices.ts";
import { sizeTable } from "./sizes.ts";

const SIZE_LIMIT = 400e6;

/** Fills dist/release with all that a release publishes, and prints what takes the space in each executable. */
export async function buildRelease(): Promise<void> {
  rmSync(RELEASE, { recursive: true, force: true });
  const executables: Executable[] = [];
  for (const target of RELEASE_TARGETS) {
    console.error(`Building ${releaseName(target)}`);
    const executable = await compileExecutable(target, join(RELEASE, releaseName(target)));
    if (Bun.file(executable.path).size > SIZE_LIMIT)
      throw new Error(`${executable.path} is over ${SIZE_LIMIT / 1e6} MB.`);
    executables.push(executable);
  }

  const documents = {
    LICENSE: readFileSync(join(ROOT, "LICENSE"), "utf8"),
    "THIRD-PARTY-NOTICES.txt": thirdPartyNotices(executables.flatMap(({ sources }) => sources)),
  };
  for (const [name, text] of Object.entries(documents)) writeFileSync(join(RELEASE, name), text);

  // Claude Desktop runs on macOS and Windows.
  for (const executable of executables.filter(({ target }) => target.platform !== "linux")) {
    const name = `memory-${nameOf(executable.target)}.mcpb`;
    console.error(`Packing ${name}`);
    writeFileSync(join(RELEASE, name), desktopBundle(executable, documents));
  }

  const sums = readdirSync(RELEASE)
    .sort()
    .map((name) => `${sha256(readFileSync(join(RELEASE, name)))}  ${name}\n`);
  writeFileSync(join(RELEASE, "SHA256SUMS"), sums.join(""));
  console.log(sizeTable(executables));
}
