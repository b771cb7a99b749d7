/** Prints one check's result. A failure makes the run exit with 1. */
export function report(check: string, passed: boolean, detail = ""): void {
  console.log(`${passed ? "ok  " : "FAIL"}  ${check}${detail && `: ${detail.trim().replace(/\s+/g, " ")}`}`);
  if (!passed) process.exitCode = 1;
}

/** Runs the named checks, or all of them when none is named. */
export async function runChecks(checks: Record<string, () => Promise<void>>, names: readonly string[]): Promise<void> {
  const unknown = names.find((name) => !Object.hasOwn(checks, name));
  if (unknown) throw new Error(`There is no check "${unknown}". Name any of: ${Object.keys(checks).join(", ")}.`);
  for (const name of names.length > 0 ? names : Object.keys(checks)) await checks[name]();
}
