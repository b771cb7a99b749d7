import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export const ROOT = join(import.meta.dir, "../..");
export const BINARY = join(ROOT, "dist/memory");

/** The compiled program, or the source when MEMORY_TEST_SOURCE is set. */
export const COMMAND = process.env.MEMORY_TEST_SOURCE
  ? [process.execPath, "--no-env-file", join(ROOT, "main.ts")]
  : [BINARY];

export interface RunOptions {
  env?: Record<string, string | undefined>;
  cwd?: string;
  stdin?: string | Uint8Array;
  /** Put before the command, such as ["unshare", "-n"]. */
  wrapper?: string[];
}

export interface Ran {
  code: number;
  stdout: string;
  stderr: string;
}

/** A throwaway HOME with a memory home in it. Commands run in HOME, which is no project, with nothing of the real environment. */
export class Home {
  readonly dir: string;
  readonly path: string;
  readonly env: Record<string, string | undefined>;

  constructor(
    env: Record<string, string | undefined> = {},
    dir = realpathSync(mkdtempSync(join(tmpdir(), "memory-test-"))),
  ) {
    this.dir = dir;
    this.path = env.MEMORY_HOME ?? join(dir, ".memory");
    this.env = {
      PATH: "/usr/bin:/bin",
      HOME: dir,
      TZ: "UTC",
      MEMORY_HOME: this.path,
      MEMORY_USER: "tester",
      MEMORY_IDLE_SECONDS: "300",
      ...env,
    };
  }

  /** The same store and daemon, with other variables: another user, or another time. */
  with(env: Record<string, string | undefined>): Home {
    return new Home({ ...this.env, ...env }, this.dir);
  }

  /** A user whom no other test has. */
  newUser(): Home {
    return this.with({ MEMORY_USER: `user-${crypto.randomUUID()}` });
  }

  spawn(args: string[], { env, cwd = this.dir, stdin, wrapper = [] }: RunOptions = {}) {
    const input = stdin === undefined ? "ignore" : Buffer.from(stdin);
    return Bun.spawn([...wrapper, ...COMMAND, ...args], {
      cwd,
      env: { ...this.env, ...env },
      stdin: input,
      stdout: "pipe",
      stderr: "pipe",
    });
  }

  async run(args: string[], options?: RunOptions): Promise<Ran> {
    const child = this.spawn(args, options);
    const [stdout, stderr, code] = await Promise.all([
      new Response(child.stdout).text(),
      new Response(child.stderr).text(),
      child.exited,
    ]);
    return { code, stdout, stderr };
  }

  /** Runs with --json, and throws unless it succeeds. */
  // biome-ignore lint/suspicious/noExplicitAny: tests read whatever the program printed
  async json(args: string[], options?: RunOptions): Promise<any> {
    const { code, stdout, stderr } = await this.run(["--json", ...args], options);
    if (code !== 0) throw new Error(`memory ${args.join(" ").slice(0, 200)} exited with ${code}: ${stdout}${stderr}`);
    return JSON.parse(stdout);
  }

  /** The texts that a recall returns, best first. */
  async recall(query: string, flags: string[] = [], options?: RunOptions): Promise<string[]> {
    const { memories } = await this.json(["recall", ...flags, "--", query], options);
    return memories.map((memory: { content: string }) => memory.content);
  }

  import(records: object[], flags: string[] = []) {
    return this.json(["import", "-", ...flags], { stdin: records.map((record) => JSON.stringify(record)).join("\n") });
  }

  /** Runs on a pseudo-terminal, typing `keys` once the output has paused. */
  async onTerminal(
    args: string[],
    { keys, env, cwd = this.dir }: RunOptions & { keys?: string } = {},
  ): Promise<{ code: number; screen: string }> {
    let screen = "";
    let typing: Timer | undefined;
    const child = Bun.spawn([...COMMAND, ...args], {
      cwd,
      env: { ...this.env, TERM: "xterm", ...env },
      terminal: {
        cols: 100,
        data(terminal, bytes) {
          screen += Buffer.from(bytes).toString();
          clearTimeout(typing);
          // A prompt hides the cursor when it is ready for keys.
          if (keys && screen.includes("\x1b[?25l")) typing = setTimeout(() => terminal.write(keys), 200);
        },
      },
    });
    const code = await child.exited;
    await Bun.sleep(50);
    clearTimeout(typing);
    child.terminal?.close();
    return { code, screen };
  }

  /** Writes a file under HOME, and returns its path. */
  write(name: string, content: string | Uint8Array): string {
    const path = join(this.dir, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  }

  folder(name: string): string {
    const path = join(this.dir, name);
    mkdirSync(path, { recursive: true });
    return path;
  }

  async dispose(): Promise<void> {
    await this.run(["stop"]);
    rmSync(this.dir, { recursive: true, force: true });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.dispose();
  }
}

/** Polls until `check` gives something truthy. The limit only ends a test that has failed. */
export async function until<T>(check: () => T | Promise<T>, limitMs = 60_000): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + limitMs; Date.now() < deadline; await Bun.sleep(50)) {
    const result = await check();
    if (result) return result;
  }
  throw new Error(`Still waiting for ${check}`);
}
