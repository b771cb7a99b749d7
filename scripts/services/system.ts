import { type SpawnSyncOptions, spawnSync } from "node:child_process";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { ROOT } from "../paths.ts";

export const INSTALLED: string = join(ROOT, ".cache", "services");
export const IS_ROOT: boolean = process.getuid?.() === 0;

/** Runs a program to its end and returns what it printed. Throws, with that, if it fails. */
export function run([program, ...args]: string[], options: SpawnSyncOptions = {}): string {
  const { status, stdout, stderr, error } = spawnSync(program, args, { maxBuffer: 2 ** 28, ...options });
  if (status !== 0) throw new Error(`Cannot run ${program}: ${error?.message ?? `${stdout}${stderr}`.slice(-2000)}`);
  return String(stdout).trim();
}

export function installFromDebian(...packages: string[]): void {
  console.error(`Installing ${packages.join(", ")}`);
  const apt = [...(IS_ROOT ? [] : ["sudo"]), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"];
  run([...apt, "update"]);
  run([...apt, "install", "-y", "--no-install-recommends", ...packages]);
}

export async function freePort(): Promise<number> {
  const server = createServer();
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Whether a process is still the server that was started on a folder. Its id alone may be another's by now. */
export function isServing({ pid, folder }: { pid: number; folder: string }): boolean {
  return String(spawnSync("ps", ["-ww", "-o", "args=", "-p", String(pid)]).stdout).includes(folder);
}
