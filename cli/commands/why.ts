import type { Command } from "commander";
import { PROMPT_RECALL } from "../../core/injection/prompt-recall.ts";
import type { Stage, Trace } from "../../core/why/chain.ts";
import { withUnimported } from "../../eval/unimported.ts";
import { each, examples, textOf } from "../options.ts";
import { renderMemories } from "../render.ts";
import { act } from "../shell.ts";
import { bold, dim, green, printable, red } from "../terminal.ts";
import { addSearchOptions, type SearchOptions, searchInputOf } from "./recall.ts";

export function defineWhy(command: Command): void {
  command
    .argument("<query...>", "what was asked, or - to read it from stdin")
    .requiredOption("--expect <text>", "a text that should come back; of several, any one will do", each(String));
  addSearchOptions(command).addOption(
    command
      .createOption("--hook", "recall as the prompt hook does: a stricter floor, and its budget")
      .conflicts(["k", "budget"]),
  );
  examples(command, [
    'memory why "which port does staging use?" --expect 9191',
    'memory why "add a migration" --expect "never edit an applied migration" --hook',
  ]);
  act(command, async (shell, words: string[], options: SearchOptions & { expect: string[]; hook?: boolean }) => {
    const { expect, hook } = options;
    const asked = { query: await textOf(words), expect, ...searchInputOf(options), ...(hook && PROMPT_RECALL) };
    const traced = await withUnimported(await shell.call("why", asked), expect);
    shell.print(traced, () => renderTrace(traced));
    for (const cause of traced.partial ?? []) shell.note(cause);
  });
}

function renderStage({ stage, ok, detail }: Stage): string {
  const line = `${stage.padEnd(8)} ${printable(detail)}`;
  if (ok === null) return dim(`-  ${line}`);
  return ok ? `${green("✓")}  ${line}` : `${red("✗")}  ${bold(line)}`;
}

function renderTrace({ failed_at, stages, memory, beaten_by }: Trace): string {
  const remedy = stages.find(({ ok }) => ok === false)?.remedy;
  const wasBeaten = failed_at === "rank" || failed_at === "context";
  return [
    stages.map(renderStage).join("\n"),
    memory && `The memory:\n${renderMemories([memory])}`,
    wasBeaten &&
      beaten_by.length > 0 &&
      `Ahead of it:\n${renderMemories(beaten_by, ({ score }) => [`score ${score.toFixed(3)}`])}`,
    remedy
      ? `${bold(`The first broken link is ${failed_at}.`)} ${printable(remedy)}`
      : `${bold("Every link holds.")} If an agent still gets it wrong, it did not ask, or its model saw this and did not use it.`,
  ]
    .filter(Boolean)
    .join("\n\n");
}
