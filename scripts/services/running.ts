import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Neo4j } from "./neo4j.ts";
import type { Postgres } from "./postgres.ts";
import { INSTALLED, isServing } from "./system.ts";

const FILE = join(INSTALLED, "running.json");

/** What scripts/services.ts started, which is where tests and benchmarks find it. */
export interface Running {
  postgres?: Postgres;
  neo4j?: Neo4j;
}

export function recorded(): Running {
  return existsSync(FILE) ? JSON.parse(readFileSync(FILE, "utf8")) : {};
}

export function record(change: Running): void {
  mkdirSync(INSTALLED, { recursive: true });
  writeFileSync(FILE, JSON.stringify({ ...recorded(), ...change }, null, 2), { mode: 0o600 });
}

/** Those of the recorded servers that are still up. */
export function running(): Running {
  return Object.fromEntries(Object.entries(recorded()).filter(([, server]) => isServing(server)));
}
