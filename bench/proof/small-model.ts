import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

export const PROOF_FOLDER = join(import.meta.dir, "../../.cache/proof");

export interface SmallModel extends Disposable {
  /** What makes `memory eval` use it. */
  readonly flags: string[];
}

function pythonWithLibraries(): string {
  const environment = join(PROOF_FOLDER, "venv");
  const python = join(environment, "bin", "python");
  const steps = [
    ...(existsSync(python) ? [] : [["python3", "-m", "venv", environment]]),
    [python, "-m", "pip", "install", "--quiet", "-r", join(import.meta.dir, "requirements.txt")],
  ];
  for (const step of steps) {
    const { success, stderr } = Bun.spawnSync(step);
    if (!success) throw new Error(`Cannot set up Python for the small model: ${stderr}`);
  }
  return python;
}

/** Serves flan-t5-base on loopback. The first run downloads 1 GB from Hugging Face, and needs Python 3.11 or later. */
export async function startSmallModel(): Promise<SmallModel> {
  const server = spawn(pythonWithLibraries(), [join(import.meta.dir, "flan_t5.py"), PROOF_FOLDER], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  for await (const url of createInterface({ input: server.stdout })) {
    return { flags: ["--endpoint", url, "--model", "flan-t5-base"], [Symbol.dispose]: () => void server.kill() };
  }
  throw new Error("The small model ended before it was ready. Its error is above.");
}
