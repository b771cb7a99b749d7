/** Stores a few memories in a throwaway home, and recalls each with words that it does not contain. */
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { executableName, HOST } from "./bundle/targets.ts";
import { isolatedEnvironment } from "./isolated-environment.ts";
import { DIST } from "./paths.ts";

const MEMORIES = [
  "We deploy on Fridays",
  "Dana is allergic to peanuts",
  "The integration tests need Docker running",
  "Резервные копии базы данных делаются каждую ночь",
];
const QUERIES = ["release day", "who cannot eat nuts", "when is the database backed up"];

const home = mkdtempSync(join(tmpdir(), "memory-demo-"));

function memory(...args: string[]): void {
  console.log(`\n$ memory ${args.map((arg) => (arg.includes(" ") ? `"${arg}"` : arg)).join(" ")}`);
  const options = { env: isolatedEnvironment(home), stdio: "inherit" } as const;
  execFileSync(join(DIST, executableName("memory", HOST)), args, options);
}

try {
  for (const text of MEMORIES) memory("remember", text, "--global");
  for (const query of QUERIES) memory("recall", query, "-k", "1");
} finally {
  memory("stop");
  rmSync(home, { recursive: true, force: true });
}
