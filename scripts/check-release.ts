/**
 * The slow checks of a release: `npm run check-release [NAME...]`, after `npm run release`.
 * A check whose program is not installed is reported as not run.
 */
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { $ } from "bun";
import { messageOf } from "../core/errors.ts";
import { DOWNLOADS, RELEASE, ROOT } from "./paths.ts";
import { smoke } from "./release/smoke.ts";

interface Check {
  needs: string;
  /** Returns the back end that served, if the check runs the product. */
  run(scratch: string): Promise<string | undefined>;
}

const LINUX_X64 = join(RELEASE, "memory-linux-x64");

const CHECKS: Record<string, Check> = {
  checksums: { needs: "sha256sum", run: async () => void (await $`sha256sum --quiet --check SHA256SUMS`.cwd(RELEASE)) },
  "linux-x64": { needs: "env", run: () => smoke([LINUX_X64]) },
  "old-cpu": {
    needs: "qemu-x86_64",
    run: () => smoke(["qemu-x86_64", "-cpu", "Nehalem", LINUX_X64], { emulated: true }),
  },
  "linux-arm64": {
    needs: "qemu-aarch64",
    run(scratch) {
      const qemu = ["qemu-aarch64", "-cpu", "cortex-a72", "-L", armRoot(scratch)];
      return smoke([...qemu, join(RELEASE, "memory-linux-arm64")], { emulated: true });
    },
  },
  windows: { needs: "wine", run: underWine },
  tarball: {
    needs: "npm",
    async run(scratch) {
      const name = await $`npm pack --silent --pack-destination ${scratch}`.cwd(ROOT).text();
      return installAndSmoke(join(scratch, name.trim()), scratch);
    },
  },
  git: { needs: "git", run: (scratch) => installAndSmoke(`git+${pathToFileURL(ROOT)}`, scratch) },
};

/** Debian's libraries for arm64, and a CPU description to match: ONNX Runtime crashes on reading the host's. */
function armRoot(folder: string): string {
  symlinkSync("/usr/aarch64-linux-gnu/lib", join(folder, "lib"));
  mkdirSync(join(folder, "proc"));
  const core = "Features\t: fp asimd\nCPU implementer\t: 0x41\nCPU architecture: 8\nCPU part\t: 0xd08\n";
  const cores = Array.from({ length: availableParallelism() }, (_, index) => `processor\t: ${index}\n${core}`);
  writeFileSync(join(folder, "proc/cpuinfo"), cores.join("\n"));
  return folder;
}

/** Needs Wine 10: version 8 lacks system calls that Bun makes. */
async function underWine(prefix: string): Promise<string> {
  const inPrefix = ["env", `WINEPREFIX=${prefix}`];
  const quietly = (...command: string[]): unknown =>
    Bun.spawnSync([...inPrefix, ...command], { stdio: ["ignore", "ignore", "ignore"] });
  // Started by our first command instead, Wine's services would keep its output open.
  quietly("wineserver", "--persistent");
  quietly("wine", "wineboot");
  try {
    // Wine reads pipes but not Bun's sockets, and leaves its stderr open in every process that it starts.
    const piped = ["sh", "-c", 'cat | wine "$@" 2>/dev/null | cat', "sh"];
    return await smoke([...inPrefix, ...piped, join(RELEASE, "memory-windows-x64.exe")]);
  } finally {
    quietly("wineserver", "--kill");
    quietly("wineserver", "--wait");
  }
}

async function installAndSmoke(spec: string, prefix: string): Promise<string> {
  // As from a person's own shell, where npm has set nothing and the checkout's tools are not at hand.
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("npm_"));
  const PATH = process.env.PATH?.split(":")
    .filter((folder) => !folder.includes("node_modules"))
    .join(":");
  const env = { ...Object.fromEntries(inherited), PATH, MEMORY_BUILD_CACHE: DOWNLOADS };
  await $`npm install --global --prefix ${prefix} ${spec}`.cwd(prefix).env(env).quiet();
  return smoke([join(prefix, "bin", "memory")]);
}

async function outcomeOf({ needs, run }: Check): Promise<string> {
  if (!Bun.which(needs)) return `not run: ${needs} is not installed`;
  const scratch = mkdtempSync(join(tmpdir(), "memory-check-"));
  try {
    const backend = await run(scratch);
    return backend ? `passed, with ${backend} inference` : "passed";
  } catch (error) {
    process.exitCode = 1;
    return `FAILED: ${messageOf(error)}\n${error instanceof $.ShellError ? `${error.stdout}${error.stderr}` : ""}`;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

const names = Bun.argv.length > 2 ? Bun.argv.slice(2) : Object.keys(CHECKS);
const unknown = names.find((name) => !Object.hasOwn(CHECKS, name));
if (unknown) throw new Error(`Cannot check ${unknown}: the checks are ${Object.keys(CHECKS).join(", ")}.`);
for (const name of names) console.log(`${name}: ${await outcomeOf(CHECKS[name])}`);
