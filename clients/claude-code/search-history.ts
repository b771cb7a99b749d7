import { existsSync } from "node:fs";
import { claudeFolder } from "./folders.ts";
import { type Found, walkHistory } from "./history.ts";

function folded(text: string): string {
  return text.replace(/\s+/g, " ").trim().toLowerCase();
}

/**
 * The messages and auto-memory files that hold a text, up to case and spacing, whether or not they were imported.
 * It sees what capture would see: nothing in a tool's result or a `<private>` block.
 */
export async function searchHistory(text: string, { path = claudeFolder(), limit = 5 } = {}): Promise<Found[]> {
  const wanted = folded(text);
  const matches: Found[] = [];
  if (!existsSync(path)) return matches;
  for await (const found of walkHistory(path)) {
    if (folded(found.record.content).includes(wanted) && matches.push(found) >= limit) break;
  }
  return matches;
}
