import { messageOf } from "../core/errors.ts";
import { type Recalled, type RecallInput, type Recollection, recall } from "../core/operations/recall.ts";
import { scrubSecrets } from "../core/scrub/secrets.ts";
import { adopt } from "./ids.ts";
import { mergeRecollections } from "./merge.ts";
import { findTeam } from "./reach.ts";
import { callServer } from "./remote.ts";
import { sendablePaths } from "./sendable.ts";
import type { TeamContext } from "./team-operation.ts";
import { teamOperation } from "./team-operation.ts";

/** The most that a slow or absent server adds to a recall. */
const RECALL_DEADLINE_MS = 3000;

/** In a connected project, a recall that somebody asked for searches the team's memories too. */
export const recallWithTeam = teamOperation({
  ...recall,
  async run(context, asked): Promise<Recollection> {
    const [own, team] = await Promise.all([
      recall.run(context, asked),
      fromTeam(context, asked).catch((error: unknown) => ({
        memories: [],
        omitted: 0,
        partial: [`This recall is partial: the team's memories are missing. ${messageOf(error)}`],
      })),
    ]);
    return team ? mergeRecollections(own, team, asked) : own;
  },
});

async function fromTeam(context: TeamContext, asked: RecallInput): Promise<Recollection | undefined> {
  const { project, current_path, ...wanted } = asked;
  const team = asked.automatic ? undefined : await findTeam(context, project);
  const query = team && scrubSecrets(asked.query).text.trim();
  if (!team || !query) return undefined;
  const [path] = sendablePaths(context, current_path ? [current_path] : []);
  const request = { ...team, deadlineMs: RECALL_DEADLINE_MS };
  const found = await callServer(request, "recall", { ...wanted, query, current_path: path });
  return { ...found, memories: found.memories.map(adoptRecalled) };
}

function adoptRecalled(memory: Recalled): Recalled {
  const adopted = adopt(memory);
  return memory.clipped ? { ...adopted, content: memory.content.replace(/\d+\]$/, `${adopted.id}]`) } : adopted;
}
