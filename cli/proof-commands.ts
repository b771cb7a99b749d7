import { type Entry, entry } from "./command-entry.ts";

const PROOF = "Proving that it helps:";

export const PROOF_COMMANDS: Record<string, Entry> = {
  why: entry(PROOF, "find where a recall loses a memory", () => import("./commands/why.ts"), "defineWhy"),
  eval: entry(
    PROOF,
    "compare an agent's answers with and without memory",
    () => import("./commands/eval.ts"),
    "defineEval",
  ),
};
