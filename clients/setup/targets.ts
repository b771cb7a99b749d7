import type { Client } from "./catalog.ts";
import type { Part } from "./part.ts";
import type { Target } from "./plan.ts";

/** The files that the clients' parts go into, each once. With no kinds, every part is to be removed. */
export function targetsOf(clients: readonly Client[], kinds: readonly Part["kind"][]): Target[] {
  const targets = new Map<string, Target>();
  for (const client of clients) {
    for (const [file, parts] of Map.groupBy(client.parts, (part) => part.file)) {
      const wanted = parts.filter((part) => kinds.includes(part.kind));
      const isLeftOut = kinds.length > 0 && wanted.length === 0;
      if (!isLeftOut && !targets.has(file)) targets.set(file, { file, parts, wanted });
    }
  }
  return [...targets.values()];
}
