import { searchHistory } from "../clients/history/search-history.ts";
import { type Chain, chainOf } from "../core/why/chain.ts";
import { commandLine } from "../platform/shell.ts";

/**
 * When the store lacks a text, says whether an agent client's transcripts or memory files have it. The daemon cannot look:
 * those files are the asking person's, and may be on another machine.
 */
export async function withUnimported<Traced extends Chain>(
  traced: Traced,
  expected: readonly string[],
): Promise<Traced> {
  if (traced.stages[0].cause !== "absent") return traced;
  for (const text of expected) {
    const found = await searchHistory(text);
    if (!found) continue;
    const importing = commandLine(["memory", "import", found.file]);
    return {
      ...traced,
      ...chainOf([], {
        cause: "not_imported",
        detail: `No memory holds it. It is only in a ${found.isNote ? "memory file" : "transcript"} that was never imported: ${found.file}`,
        remedy: `Run \`${importing}\`. After \`memory setup\`, new sessions are captured as they happen.`,
      }),
    };
  }
  return traced;
}
