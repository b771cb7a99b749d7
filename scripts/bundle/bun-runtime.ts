import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { replaceFile } from "../cached-step.ts";
import { DOWNLOADS, ROOT } from "../paths.ts";
import { executableName, HOST, nameOf, type Target } from "./targets.ts";

/**
 * The Bun executable that a target is built on, from npm and checked against the lock file.
 * Bun has one x64 build for each system, made for the baseline CPU (SSE4.2).
 */
export async function bunRuntime(target: Target): Promise<string> {
  if (nameOf(target) === nameOf(HOST)) return process.execPath;
  const name = `@oven/bun-${nameOf(target).replace("arm64", "aarch64")}`;
  const folder = join(DOWNLOADS, `${name}-${Bun.version}`);
  const path = join(folder, "bun");
  if (existsSync(path)) return path;

  mkdirSync(folder, { recursive: true });
  const archiveName = await Bun.$`npm pack --silent ${name}@${Bun.version}`.cwd(folder).text();
  const download = Bun.file(join(folder, archiveName.trim()));
  const archive = await download.bytes();
  await download.delete();
  const { packages } = await Bun.file(join(ROOT, "package-lock.json")).json();
  if (`sha512-${Bun.SHA512.hash(archive, "base64")}` !== packages[`node_modules/${name}`].integrity) {
    throw new Error(
      `Cannot use ${name}@${Bun.version}: it does not match package-lock.json. Run "npm ci" and try again.`,
    );
  }
  const executable = (await new Bun.Archive(archive).files()).get(`package/bin/${executableName("bun", target)}`);
  if (!executable) throw new Error(`Cannot use ${name}: the package holds no executable.`);
  await replaceFile(path, (draft) => Bun.write(draft, executable));
  return path;
}
