import { type ChildProcess, spawn } from "node:child_process";
import { codeOf } from "../core/errors.ts";

/** More than any answer. A program that prints without end must not fill the memory. */
const MOST_OUTPUT = 4_000_000;
const COMPLAINT_LENGTH = 300;

export interface Invocation {
  /** A line for the shell, or a program and its arguments. */
  readonly command: string | readonly string[];
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  readonly stdin?: string;
  readonly signal: AbortSignal;
}

export interface Exit {
  /** The status, or the signal that ended it. */
  readonly status: number | string;
  readonly stdout: string;
  readonly stderr: string;
}

function endWithChildren(child: ChildProcess): void {
  try {
    if (child.pid !== undefined) process.kill(-child.pid, "SIGKILL");
  } catch {
    // Not every system has process groups.
    child.kill("SIGKILL");
  }
}

/** Rejects when the program cannot start, and with the signal's reason once that has ended it. */
export function runProcess({ command, cwd, env, stdin, signal }: Invocation): Promise<Exit> {
  signal.throwIfAborted();
  const [program, ...args] = typeof command === "string" ? [command] : command;
  const child = spawn(program, args, {
    cwd,
    env,
    shell: typeof command === "string",
    detached: true,
    windowsHide: true,
  });
  const { promise, resolve, reject } = Promise.withResolvers<Exit>();
  const abandon = (reason: unknown): void => {
    endWithChildren(child);
    reject(reason);
  };
  const onAbort = (): void => abandon(signal.reason);
  signal.addEventListener("abort", onAbort);

  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (chunk: string) => {
      output[stream] += chunk;
      if (output[stream].length > MOST_OUTPUT) abandon(new Error("It printed more than 4 MB."));
    });
  }
  // A program need not read its input.
  child.stdin.on("error", () => {}).end(stdin);
  child.on("error", (error) =>
    reject(
      codeOf(error) === "ENOENT"
        ? new Error(`Cannot start ${program}: it is not installed, or not on the PATH.`)
        : error,
    ),
  );
  child.on("close", (code, ending) => resolve({ status: code ?? String(ending), ...output }));
  return promise.finally(() => signal.removeEventListener("abort", onAbort));
}

export function failureOf(name: string, { status, stdout, stderr }: Exit): Error {
  const complaint = (stderr.trim() || stdout.trim()).slice(-COMPLAINT_LENGTH);
  return new Error(`${name} exited with ${status}${complaint ? `: ${complaint}` : "."}`);
}

/** What a program prints, if it succeeds. */
export async function outputOf(name: string, invocation: Invocation): Promise<string> {
  const exit = await runProcess(invocation);
  if (exit.status !== 0) throw failureOf(name, exit);
  return exit.stdout;
}
