import { parseArgs } from "node:util";
import { BinaryStore } from "./quality/binary-store.ts";
import { locomoMessages } from "./quality/locomo-data.ts";
import { plainBm25 } from "./quality/plain-bm25.ts";
import { reportOf } from "./quality/report.ts";
import { LOCOMO_MESSAGES } from "./quality/suites.ts";
import { BASELINE, OURS, outcomesOf, type Tally } from "./quality/tally.ts";

/** locomo [--data FOLDER]: every message and every question goes through the executable, with nothing cached. */
export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: { data: { type: "string", default: "data" } } });
  const conversations = locomoMessages(values.data);
  const tally: Tally = { [BASELINE]: [], [OURS]: [] };
  await using store = new BinaryStore();
  for (const [at, { records, questions }] of conversations.entries()) {
    const ask = await store.load(records);
    console.error(
      `Conversation ${at + 1} of ${conversations.length}: ${records.length} messages, ${questions.length} questions`,
    );
    tally[OURS].push(...(await outcomesOf(LOCOMO_MESSAGES, questions, ask)));
    tally[BASELINE].push(...(await outcomesOf(LOCOMO_MESSAGES, questions, plainBm25(records))));
  }
  console.log(reportOf(LOCOMO_MESSAGES, tally));
}
