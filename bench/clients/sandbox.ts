import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export const MEMORY = join(import.meta.dir, "..", "..", "dist", "memory");

const ISOLATED = "MEMORY_BENCH_ISOLATED";

/**
 * Runs this whole process again where loopback is the only network, and exits with it. Returns at once in that second
 * run. Install clients first. It needs Linux, `unshare` and `ip`.
 */
export function isolateNetwork(): void {
  if (process.env[ISOLATED]) return;
  const namespaces = process.getuid?.() === 0 ? "-n" : "-rn";
  const again = ["unshare", namespaces, "sh", "-c", 'ip link set lo up && exec "$@"', "-", ...process.argv];
  const env = { ...process.env, [ISOLATED]: "1" };
  process.exit(Bun.spawnSync(again, { env, stdio: ["inherit", "inherit", "inherit"] }).exitCode);
}

export interface RunOptions {
  readonly env?: Record<string, string>;
  readonly stdin?: string;
  readonly cwd?: string;
}

/** A throwaway home with one project in it. Programs run there see nothing of the real environment. */
export class Sandbox implements AsyncDisposable {
  readonly home = realpathSync(mkdtempSync(join(tmpdir(), "memory-sandbox-")));
  readonly project = join(this.home, "shop");
  readonly env = { HOME: this.home, PATH: `${dirname(Bun.which("node") ?? "")}:/usr/bin:/bin` };

  constructor() {
    mkdirSync(this.project);
  }

  /** Rejects when the program fails. */
  async run(command: string[], options: RunOptions = {}): Promise<{ stdout: string; stderr: string }> {
    const child = Bun.spawn(command, {
      cwd: options.cwd ?? this.project,
      env: { ...this.env, ...options.env },
      stdin: options.stdin === undefined ? "ignore" : Buffer.from(options.stdin),
      stderr: "pipe",
      timeout: 600_000,
    });
    const [stdout, stderr, code] = await Promise.all([
      new Response(child.stdout).text(),
      new Response(child.stderr).text(),
      child.exited,
    ]);
    if (code !== 0) throw new Error(`${command.join(" ")} exited with ${code}:\n${stdout}${stderr}`);
    return { stdout, stderr };
  }

  async memory<Result>(...args: string[]): Promise<Result> {
    return JSON.parse((await this.run([MEMORY, ...args, "--json"])).stdout);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.run([MEMORY, "stop"]);
    rmSync(this.home, { recursive: true, force: true });
  }
}

/** What makes Claude Code talk to a scripted model and to nothing else. */
export function claudeEnvironment(modelUrl: string): Record<string, string> {
  return { ANTHROPIC_BASE_URL: modelUrl, ANTHROPIC_API_KEY: "scripted", CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" };
}
