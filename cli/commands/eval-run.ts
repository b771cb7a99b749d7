import { join } from "node:path";
import { MemoryError } from "../../core/errors.ts";
import { createAgent } from "../../eval/agents/create-agent.ts";
import { dryRun } from "../../eval/dry-run.ts";
import { type Experiment, pendingIn, runExperiment } from "../../eval/experiment.ts";
import { Journal } from "../../eval/journal.ts";
import { otherMemory } from "../../eval/memory/other-memory.ts";
import { ourMemory } from "../../eval/memory/our-memory.ts";
import type { TestChoice } from "../../eval/plan.ts";
import { renderPage } from "../../eval/report/page.ts";
import { type Report, reportOf } from "../../eval/report/report.ts";
import { readSuite } from "../../eval/sets/read-suite.ts";
import { readJson } from "../../platform/disk.ts";
import { commandLine } from "../../platform/shell.ts";
import { localTime } from "../render.ts";
import type { Shell } from "../shell.ts";
import { interruption, newFolder, saveReport, scratchFolder } from "./eval-files.ts";
import { planOf, type RunOptions } from "./eval-options.ts";
import { renderDryRun, renderReport, renderTrial } from "./eval-render.ts";

/** Carries out a test, or shows what that would take. It exits with 1 while any trial lacks an answer. */
export async function runTest(shell: Shell, test: TestChoice, options: RunOptions): Promise<void> {
  const plan = planOf(test, options);
  const suite = readSuite(test);
  const folder = options.out ?? newFolder();
  const journal = new Journal(folder, plan, suite);
  refuseFinished(journal);

  using throwaway = scratchFolder();
  const scratch = throwaway.path;
  await using subject = plan.memory ? otherMemory(scratch, plan.memory) : await ourMemory(scratch, shell, plan);
  const experiment = { plan, suite, journal, scratch, subject, agent: createAgent(plan.agent) };
  if (options.dryRun) {
    const planned = dryRun(experiment);
    return shell.print(planned, () => renderDryRun(planned));
  }
  journal.begin();
  await runUntilInterrupted(shell, experiment, options.timeout);
  await publish(shell, experiment);
}

/** Going on with a run that has ended would ask nothing, and show its old result as today's. */
function refuseFinished({ folder, heading }: Journal): void {
  if (readJson<Report>(join(folder, "report.json"))?.unfinished !== 0) return;
  throw new MemoryError(
    "conflict",
    `Cannot run in ${folder}: it holds the finished run of ${localTime(heading.started_at)}. Read its report.html, or give a new folder to --out to measure again.`,
  );
}

async function runUntilInterrupted(shell: Shell, experiment: Experiment, seconds: number): Promise<void> {
  const { suite, journal } = experiment;
  const signal = interruption();
  const total = suite.sections.flatMap((section) => pendingIn(section, journal)).length;
  if (shell.interactive) shell.note(`Keeping the run in ${journal.folder}.`);
  let done = 0;
  try {
    for await (const trial of runExperiment(experiment, seconds, signal)) {
      done++;
      if (shell.interactive || trial.outcome === "error") shell.note(renderTrial(trial, done, total));
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}

async function publish(shell: Shell, experiment: Experiment): Promise<void> {
  const { folder } = experiment.journal;
  const report = reportOf(experiment);
  saveReport(shell, folder, report, await renderPage(report), () => renderReport(report));
  if (report.unfinished === 0) return;
  shell.note(
    `The run is not finished. To go on with it, repeat the command with ${commandLine(["--out", folder], {}, "sh")}.`,
  );
  process.exitCode = 1;
}
