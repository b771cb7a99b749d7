/** What every kind of eval needs around its run: a place to work, a way to be stopped, and a place for its report. */
import { existsSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { replaceFile } from "../../platform/disk.ts";
import type { Shell } from "../shell.ts";

export function scratchFolder(): Disposable & { path: string } {
  const path = realpathSync(mkdtempSync(join(tmpdir(), "memory-eval-")));
  return { path, [Symbol.dispose]: () => rmSync(path, { recursive: true, force: true }) };
}

/** From now on a signal to end aborts this instead, so that the run can clear up after itself. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const ending of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(ending, () => controller.abort());
  return controller.signal;
}

/** Named by the time, and numbered when another run began in the same second. */
export function newFolder(): string {
  const name = `memory-eval-${new Date().toISOString().slice(0, 19).replace(/[-:]/g, "")}`;
  let folder = name;
  for (let number = 2; existsSync(folder); number++) folder = `${name}-${number}`;
  return folder;
}

export function saveReport(shell: Shell, folder: string, report: object, page: string, text: () => string): void {
  replaceFile(join(folder, "report.json"), JSON.stringify(report, undefined, 2));
  replaceFile(join(folder, "report.html"), page);
  shell.print(report, text);
  if (!shell.json) shell.note(`The report is in ${join(folder, "report.html")}, and in report.json beside it.`);
}
