import { randomInt } from "node:crypto";
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Command } from "commander";
import { codeOf, MemoryError, messageOf } from "../../core/errors.ts";
import { headingIn } from "../../eval/journal.ts";
import { compare, readReport } from "../../eval/report/compare.ts";
import { STARTER } from "../../eval/sets/own-questions.ts";
import { LANGUAGES, type Language } from "../../eval/sets/scenarios.ts";
import { choice, examples, fraction } from "../options.ts";
import { act } from "../shell.ts";
import { printable } from "../terminal.ts";
import { addRecallOptions, addRunOptions, type RunOptions, upTo } from "./eval-options.ts";
import { renderComparison } from "./eval-render.ts";
import { defineReplay } from "./eval-replay.ts";
import { runTest } from "./eval-run.ts";

export function defineEval(command: Command): void {
  defineReplay(
    command.command("replay").description("play this project's own history through the hooks; needs no model"),
  );
  defineWindow(command.command("window").description("tell one process a fact, and ask a new one"));
  defineInit(command.command("init").description("write a starter file of questions"));
  defineRun(command.command("run").description("ask a file's questions: your own, LoCoMo or LongMemEval"));
  defineCompare(command.command("compare").description("set two runs side by side, and exit with 1 on a regression"));
  examples(command, [
    "memory eval replay",
    "memory eval window --dry-run",
    "memory eval window --endpoint http://localhost:11434/v1 --model llama3.2",
    "memory eval init && memory eval run questions.yaml --out before",
    "memory eval compare before after",
  ]);
}

/** A resumed run keeps its seed. */
function seedFor(folder: string | undefined): string {
  const test = folder === undefined ? undefined : headingIn(folder)?.plan?.test;
  return test?.type === "cross-window" ? test.seed : String(randomInt(1e9));
}

function defineWindow(command: Command): void {
  addRunOptions(command)
    .addOption(choice("--language <code>", "only this one (default: both)", LANGUAGES))
    .option("--runs <count>", "of each scenario", upTo(100), 2)
    .option("--seed <text>", "what the values are drawn from (default: random)");
  examples(command, [
    "memory eval window --model haiku --language en",
    "memory eval window --memory other-memory.json",
  ]);
  act(command, (shell, options: RunOptions & { language?: Language; runs: number; seed?: string }) => {
    const { language, runs, seed = seedFor(options.out) } = options;
    return runTest(
      shell,
      { type: "cross-window", languages: language ? [language] : [...LANGUAGES], runs, seed },
      options,
    );
  });
}

function defineInit(command: Command): void {
  command.argument("[file]", "where to write it", "questions.yaml");
  act(command, async (shell, file: string) => {
    if (!/\.ya?ml$/i.test(file)) {
      throw new MemoryError("invalid", `Cannot write ${file}: the starter is YAML. Give a name that ends in .yaml.`);
    }
    try {
      writeFileSync(file, STARTER, { flag: "wx" });
    } catch (error) {
      const cause = codeOf(error) === "EEXIST" ? "it exists" : messageOf(error);
      throw new MemoryError("refused", `Cannot write ${file}: ${cause}. Give another name.`);
    }
    shell.print({ file }, () =>
      printable(`Wrote ${file}. Put your own questions in it, then run \`memory eval run ${file}\`.`),
    );
  });
}

function defineRun(command: Command): void {
  addRecallOptions(addRunOptions(command.argument("<file>", "YAML or JSON Lines of questions, or a benchmark's file")))
    .option("--repeats <count>", "ask each question this often, whatever the file says", upTo(100))
    .option("--limit <count>", "ask only the first questions", upTo(1_000_000));
  examples(command, [
    "memory eval run questions.yaml --out before",
    "memory eval run locomo10.json --limit 200 --endpoint http://localhost:8080/v1 --model local",
  ]);
  act(command, (shell, file: string, options: RunOptions & { repeats?: number; limit?: number }) =>
    runTest(shell, { type: "file", path: resolve(file), repeats: options.repeats, limit: options.limit }, options),
  );
}

function defineCompare(command: Command): void {
  command
    .argument("<before>", "a run's folder, or its report.json")
    .argument("<after>", "the same, after the change")
    .option("--tolerance <share>", "how far right answers may fall, such as 0.02", fraction, 0);
  act(command, async (shell, before: string, after: string, { tolerance }: { tolerance: number }) => {
    const comparison = compare(readReport(before), readReport(after), tolerance);
    shell.print(comparison, () => renderComparison(comparison));
    for (const warning of comparison.warnings) shell.note(warning);
    if (comparison.regression) process.exitCode = 1;
  });
}
