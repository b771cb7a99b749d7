/** Plays a history through our hooks and two baselines, and gathers the report. */
import { isoTime } from "../../core/dates.ts";
import { keywordSearch, latestSession } from "./baselines.ts";
import { type Examples, examplesOf } from "./examples.ts";
import { type Judged, judge, type Measures } from "./measures.ts";
import { momentsOf, type Teller, type Telling } from "./moments.ts";
import type { PastSession } from "./past.ts";
import { Sources } from "./sources.ts";

export interface ReplayReport extends Measures {
  readonly sessions: number;
  readonly clients: readonly string[];
  readonly from: string;
  readonly to: string;
  /** The sessions that have a related earlier one. */
  readonly with_related: number;
  readonly routine_prompts: number;
  readonly repeated_failures: number;
  readonly baselines: Record<"latest_session" | "keyword_search", Measures>;
  readonly limits: readonly string[];
  readonly examples: Examples;
}

const LIMITS = [
  "“Related” is a proxy: two sessions are related when both edited some file, leaving out files that many edited. A session can help without that, and share a file without helping.",
  "No task was run again, and no model was asked. This shows what the agent would have been told, not whether it would have done better.",
  "The store began empty, so your rules and notes are not in it and cost no tokens here. A token is counted as four characters.",
  "It assumes that every client has all hooks, tool hooks included.",
];

/** `onPrompt` is called after each prompt, and may throw to stop the replay. */
export async function replay(
  sessions: readonly PastSession[],
  ours: Teller,
  onPrompt: () => void,
): Promise<ReplayReport> {
  const moments = momentsOf(sessions);
  const sources = new Sources(sessions);
  async function played(tell: Teller): Promise<Judged> {
    const tellings: Telling[] = [];
    for (const moment of moments) {
      tellings.push({ moment, told: await tell(moment) });
      if (tell === ours && moment.event === "prompt") onPrompt();
    }
    return judge(tellings, sources);
  }
  const judged = await played(ours);
  return {
    sessions: sessions.length,
    clients: [...new Set(sessions.map(({ client }) => client))],
    from: isoTime(moments[0].at),
    to: isoTime(moments[moments.length - 1].at),
    with_related: judged.openings.filter(({ related }) => related.size > 0).length,
    routine_prompts: judged.routine.length,
    repeated_failures: judged.repeats.length,
    ...judged.measures,
    baselines: {
      latest_session: (await played(latestSession())).measures,
      keyword_search: (await played(keywordSearch())).measures,
    },
    limits: LIMITS,
    examples: examplesOf(judged),
  };
}
