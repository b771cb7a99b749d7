import * as z from "zod";
import { visibleMemory } from "../core/access/guards.ts";
import { isoTime } from "../core/dates.ts";
import { MemoryError, messageOf } from "../core/errors.ts";
import { isCurrent, type Memory } from "../core/model/memory.ts";
import { id } from "../core/model/schemas.ts";
import type { InputOf } from "../core/operation.ts";
import { remember, type Written } from "../core/operations/remember.ts";
import { prepareText } from "../core/write/prepare.ts";
import { adopt, idOnServer, isTeamId } from "./ids.ts";
import { type Reach, requireTeam } from "./reach.ts";
import { callServer } from "./remote.ts";
import { copyRules } from "./rules.ts";
import { sendablePaths } from "./sendable.ts";
import type { TeamContext } from "./team-operation.ts";
import { teamOperation } from "./team-operation.ts";

/** With `team`, the memory goes to the project's team, and is not kept here. */
export const rememberWithTeam = teamOperation({
  action: remember.action,
  input: remember.input.extend({ team: z.boolean().default(false) }),
  async run(context, { team, ...asked }): Promise<Written> {
    const isSent = team && context.caller.team === undefined;
    const { project, supersedes, context_paths, ...fields } = asked;
    if (supersedes !== undefined && isTeamId(supersedes) !== isSent) {
      const [whose, wayOut] = isSent ? ["your own", "Forget it instead"] : ["the team's", "Add --team, or scope: team"];
      throw new MemoryError("refused", `Cannot supersede memory ${supersedes} this way: it is ${whose}. ${wayOut}.`);
    }
    if (!isSent) return remember.run(context, asked);
    if (asked.visibility === "private") {
      throw new MemoryError("invalid", "Cannot remember: a team's memory cannot be private. Choose one of the two.");
    }
    const server = await requireTeam(context, "change", project);
    // Secrets are taken out before the text leaves this machine.
    const { text, found } = prepareText(asked.content, asked.kind);
    const written = await send(context, server, {
      ...fields,
      content: text,
      context_paths: sendablePaths(context, context_paths, project),
      supersedes: supersedes === undefined ? undefined : idOnServer(supersedes),
    });
    return { ...written, scrubbed: found };
  },
});

export interface Shared {
  /** Each as the team now has it, with the id of the original here. */
  shared: (Written & { from: number })[];
}

/** Sends copies of the user's own memories to the team, without their history. Nothing goes unless all may. */
export const share = teamOperation({
  action: "share",
  input: z.object({ ids: z.array(id).min(1) }),
  async run(context, { ids }): Promise<Shared> {
    const outgoing = await Promise.all([...new Set(ids)].map((each) => prepare(context, each)));
    const shared: Shared["shared"] = [];
    for (const { memory, server } of outgoing) {
      const { content, importance, category, kind } = memory;
      const written = await send(context, server, {
        ...{ content, importance, category, kind },
        global: memory.project === null,
        context_paths: sendablePaths(context, memory.context_paths),
        at: isoTime(memory.created_at),
        expires_at: memory.expires_at === null ? undefined : isoTime(memory.expires_at),
      }).catch((error: unknown) => {
        if (shared.length === 0 || !(error instanceof MemoryError)) throw error;
        const done = shared.map(({ from }) => from).join(", ");
        throw new MemoryError(error.code, `Shared ${done}, and stopped at ${memory.id}. ${messageOf(error)}`);
      });
      shared.push({ ...written, from: memory.id });
    }
    return { shared };
  },
});

async function prepare(context: TeamContext, given: number): Promise<{ memory: Memory; server: Reach }> {
  const { actor, space } = context;
  const refusal = (cause: string): MemoryError => new MemoryError("refused", `Cannot share memory ${given}: ${cause}.`);
  if (isTeamId(given)) throw refusal("the team has it already");
  const memory = visibleMemory(actor, await space.read(), given);
  if (!isCurrent(memory)) throw refusal(`it is ${memory.state}. Restore it first`);
  if (memory.visibility === "private" || memory.kind === "episode") {
    const sort = memory.kind === "episode" ? "a captured message" : "private";
    throw refusal(`it is ${sort}. Say what the team should know with \`memory remember --team\``);
  }
  const server = await requireTeam(context, "change", memory.project ?? undefined);
  // Passing on what an agent wrote neither makes it a person's words nor approves it.
  const isVouchedFor = memory.approved || (memory.origin === "person" && memory.kind !== "rule");
  return { memory, server: isVouchedFor ? server : { ...server, agent: memory.agent_id } };
}

async function send({ home }: TeamContext, server: Reach, input: InputOf<typeof remember>): Promise<Written> {
  const written = await callServer(server, "remember", input).catch((error: unknown) => {
    if (!(error instanceof MemoryError) || error.code !== "unavailable") throw error;
    const wayOut = "Nothing is queued here: send it again later, which is safe even if it did arrive.";
    throw new MemoryError("unavailable", `Cannot store it with the team. ${error.message} ${wayOut}`);
  });
  if ([written, ...written.replaced].some(({ approved }) => approved)) await copyRules(home, server);
  return { ...adopt(written), conflicts: written.conflicts.map(adopt), replaced: written.replaced.map(adopt) };
}
