/** Builds, lints, checks types and runs every test. Ends with one line of totals. In CI, a skipped test is a failure. */
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";

const root = join(import.meta.dir, "..");
const report = join(root, ".cache", "tests.xml");

function step(...command: string[]): boolean {
  return Bun.spawnSync(command, { cwd: root, stdio: ["ignore", "inherit", "inherit"] }).success;
}

if (!step(process.execPath, "scripts/compile.ts")) {
  console.log("0 passed, 1 failed");
  process.exit(1);
}
const checks = [step("biome", "check", "--error-on-warnings", "."), step("tsc")];

rmSync(report, { force: true });
const tested = step(
  process.execPath,
  "test",
  "--parallel=2",
  // Tests start real databases and models, and none of them measures time.
  "--timeout=180000",
  "--reporter=junit",
  `--reporter-outfile=${report}`,
  "./tests",
  ...process.argv.slice(2),
);
const cases = (await Bun.file(report).exists()) ? readFileSync(report, "utf8").split("<testcase ").slice(1) : [];
const skipped = cases.filter((text) => text.includes("<skipped"));
const failures = cases.filter((text) => text.includes("<failure")).length;
for (const text of skipped)
  console.log(`Skipped, as this machine lacks what it needs: ${/name="([^"]*)"/.exec(text)?.[1]}`);

const passed = cases.length - skipped.length - failures + checks.filter(Boolean).length;
const failed =
  Math.max(failures, tested ? 0 : 1) + checks.filter((ok) => !ok).length + (process.env.CI ? skipped.length : 0);
console.log(
  `${passed} passed, ${failed} failed${skipped.length > 0 && !process.env.CI ? `, ${skipped.length} skipped` : ""}`,
);
process.exit(failed > 0 ? 1 : 0);
