import { readFileSync } from "node:fs";
import { parseEnv } from "node:util";
import { MemoryError, messageOf } from "../core/errors.ts";

/**
 * Our variables from a file that the person named. Only here do the bare names count: in the environment,
 * DATABASE_URL is usually the database of the application that they are working on.
 */
export function readEnvFile(path: string): Record<string, string> {
  const values = parseEnv(readText(path));
  const graph = values.GRAPH_BACKEND?.toLowerCase() === "neo4j" ? values : {};
  const settings = {
    MEMORY_DATABASE_URL: /^postgres(ql)?:/.test(values.DATABASE_URL ?? "") ? values.DATABASE_URL : undefined,
    MEMORY_NEO4J_URI: graph.NEO4J_URI,
    MEMORY_NEO4J_USER: graph.NEO4J_USER,
    MEMORY_NEO4J_PASSWORD: graph.NEO4J_PASSWORD,
    MEMORY_USER: values.YOURMEMORY_USER,
    ...Object.fromEntries(Object.entries(values).filter(([name, value]) => name.startsWith("MEMORY_") && value)),
  };
  if (graph === values && !settings.MEMORY_NEO4J_URI) {
    throw new MemoryError("refused", `Cannot use ${path}: it has GRAPH_BACKEND=neo4j but no NEO4J_URI. Add one.`);
  }
  return Object.fromEntries(Object.entries(settings).filter((entry): entry is [string, string] => Boolean(entry[1])));
}

function readText(path: string): string {
  try {
    return readFileSync(path, "utf8").replace(/^\uFEFF/, "");
  } catch (error) {
    throw new MemoryError("not_found", `Cannot read the --env-file ${path}: ${messageOf(error)}. Check its path.`);
  }
}
