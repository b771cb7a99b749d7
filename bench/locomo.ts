import { parseArgs } from "node:util";
import { Home } from "../tests/support/home.ts";
import type { Ask } from "./quality/haystack.ts";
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
  await using home = new Home();
  for (const [at, { records, questions }] of conversations.entries()) {
    const user = home.newUser();
    const { imported } = await user.import([...records]);
    console.error(
      `Conversation ${at + 1} of ${conversations.length}: ${imported} messages, ${questions.length} questions`,
    );
    const ask: Ask = async ({ query }, { k }) =>
      (await user.json(["recall", "--peek", "-k", `${k}`, "--", query])).memories;
    tally[OURS].push(...(await outcomesOf(LOCOMO_MESSAGES, questions, ask)));
    tally[BASELINE].push(...(await outcomesOf(LOCOMO_MESSAGES, questions, plainBm25(records))));
  }
  console.log(reportOf(LOCOMO_MESSAGES, tally));
}
