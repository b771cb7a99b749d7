import { copyFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { MEMORY, Sandbox } from "./clients/sandbox.ts";
import { checkClaudeWiring } from "./proof/claude-wiring.ts";
import { PROOF_FOLDER, startSmallModel } from "./proof/small-model.ts";

const USAGE = "Give one of: proof window [--seed TEXT] | proof locomo --data FOLDER [--limit 200] | proof claude";

/** Runs `memory eval` with the small model, in a throwaway home, and keeps its report. */
async function evaluate(name: string, args: string[]): Promise<void> {
  using model = await startSmallModel();
  await using sandbox = new Sandbox();
  // A build during the run must not change what is measured.
  const program = join(sandbox.home, "memory");
  copyFileSync(MEMORY, program);
  const out = join(PROOF_FOLDER, `${name}-${Date.now()}`);
  process.exitCode = await Bun.spawn([program, "eval", ...args, ...model.flags, "--out", out], {
    cwd: sandbox.project,
    env: { HOME: sandbox.home, PATH: process.env.PATH },
    stdio: ["ignore", "inherit", "inherit"],
  }).exited;
}

/** `window` and `locomo` measure dist/memory with a real small model. `claude` checks real Claude Code's two arms. */
export async function run(args: string[]): Promise<void> {
  const { positionals, values } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      data: { type: "string" },
      limit: { type: "string", default: "200" },
      seed: { type: "string", default: "1" },
    },
  });
  const [name] = positionals;
  if (name === "claude") return checkClaudeWiring();
  if (name === "window") return evaluate(name, ["window", "--seed", values.seed]);
  if (name !== "locomo" || values.data === undefined) throw new Error(USAGE);
  return evaluate(name, ["run", resolve(values.data, "locomo10.json"), "--limit", values.limit]);
}
