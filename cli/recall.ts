import type { InputOf } from "../core/operation.ts";
import type { Recalled, Recollection } from "../core/operations/recall.ts";
import type { DaemonOperations } from "../daemon/operations.ts";
import { renderMemories } from "./render.ts";
import type { Shell } from "./shell.ts";
import { isTerminal, plural } from "./terminal.ts";

/** Recalls, and prints the results on stdout and what was left out on stderr. */
export async function showRecall(shell: Shell, input: InputOf<DaemonOperations["recall"]>): Promise<void> {
  const found = await shell.call("recall", input);
  shell.print(found, () => renderMemories(found.memories, explanation));
  remark(shell, found);
}

function explanation({ score, signals }: Recalled): string[] {
  if (!signals) return [];
  const shares = Object.entries(signals)
    .filter(([, share]) => Math.abs(share) >= 0.0005)
    .sort(([, a], [, b]) => b - a)
    .map(([signal, share]) => `${signal} ${share.toFixed(3)}`);
  return [`score ${score.toFixed(3)} = ${shares.join(" + ")}`];
}

function remark(shell: Shell, { memories, omitted, partial = [], elsewhere }: Recollection): void {
  for (const cause of partial) shell.note(cause);
  if (elsewhere)
    shell.note(
      `Nothing here, but other projects have matches: ${elsewhere.join(", ")}. Add --all-projects to see them.`,
    );
  else if (shell.json) return;
  else if (omitted > 0) shell.note(`${plural(omitted, "more result")} did not fit the budget.`);
  else if (memories.length === 0 && isTerminal(2)) shell.note("Nothing relevant is stored.");
}
