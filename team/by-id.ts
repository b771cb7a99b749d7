import * as z from "zod";
import { type Conflict, listConflicts, settleConflict } from "../core/changes/conflicts.ts";
import { MemoryError } from "../core/errors.ts";
import type { InputOf, ResultOf } from "../core/operation.ts";
import { operations as local, type Operations } from "../core/operations.ts";
import { adopt, areTeamIds, idHere, idOnServer, isTeamId } from "./ids.ts";
import { requireTeam } from "./reach.ts";
import { callServer } from "./remote.ts";
import { copyRules } from "./rules.ts";
import { type TeamContext, teamOperation } from "./team-operation.ts";

export const showWithTeam = teamOperation({
  ...local.show,
  async run(context, asked): Promise<ResultOf<typeof local.show>> {
    if (!isTeamId(asked.id)) return local.show.run(context, asked);
    const shown = await callServer(await requireTeam(context, "read"), "show", { ...asked, id: idOnServer(asked.id) });
    const history = shown.history.map((entry) => (entry.id === undefined ? entry : { ...entry, id: idHere(entry.id) }));
    return { ...adopt(shown), history, links: shown.links.map(adopt) };
  },
});

/** With `team`, lists the team's memories instead of the user's own. */
export const listWithTeam = teamOperation({
  action: local.list.action,
  input: local.list.input.extend({ team: z.boolean().default(false) }),
  async run(context, { team, ...asked }): Promise<ResultOf<typeof local.list>> {
    if (!team || context.caller.team !== undefined) return local.list.run(context, asked);
    const { project, ...wanted } = asked;
    const listed = await callServer(await requireTeam(context, "read", project), "list", wanted);
    return { ...listed, memories: listed.memories.map(adopt) };
  },
});

/** Text goes to a team only when the caller says so, which an id alone does not. */
export const updateWithTeam = teamOperation({
  ...local.update,
  async run(context, asked): Promise<ResultOf<typeof local.update>> {
    if (!isTeamId(asked.id)) return local.update.run(context, asked);
    throw new MemoryError(
      "refused",
      `Cannot update memory ${asked.id}: it is the team's. Replace it with \`memory remember --team --supersedes ${asked.id}\`, or with store_memory's scope "team" and supersedes.`,
    );
  },
});

export const forgetWithTeam = teamOperation({
  ...local.forget,
  async run(context, asked): Promise<ResultOf<typeof local.forget>> {
    const isFiltered = asked.about !== undefined || Object.values(asked.filter).some((value) => value !== undefined);
    if (isFiltered || !areTeamIds(asked.ids)) return local.forget.run(context, asked);
    const result = await changeOnServer(context, "forget", { ...asked, ids: asked.ids.map(idOnServer) });
    const { ids, memories, also_in } = result;
    return { ...result, ids: ids.map(idHere), memories: memories.map(adopt), also_in: also_in?.map(idHere) };
  },
});

export const restoreWithTeam = teamOperation({
  ...local.restore,
  async run(context, asked): Promise<ResultOf<typeof local.restore>> {
    if (!isTeamId(asked.id)) return local.restore.run(context, asked);
    const restored = await changeOnServer(context, "restore", { id: idOnServer(asked.id) });
    return { ...adopt(restored), conflicts: restored.conflicts?.map(adopt) ?? [] };
  },
});

export const pinWithTeam = teamOperation({
  ...local.pin,
  async run(context, asked): Promise<ResultOf<typeof local.pin>> {
    if (!isTeamId(asked.id)) return local.pin.run(context, asked);
    return adopt(await changeOnServer(context, "pin", { ...asked, id: idOnServer(asked.id) }));
  },
});

export const approveWithTeam = teamOperation({
  ...local.approve,
  async run(context, asked): Promise<ResultOf<typeof local.approve>> {
    if (!areTeamIds(asked.rules.map(({ id }) => id))) return local.approve.run(context, asked);
    const rules = asked.rules.map((rule) => ({ ...rule, id: idOnServer(rule.id) }));
    const result = await changeOnServer(context, "approve", { rules });
    return { ...result, memories: result.memories.map(adopt) };
  },
});

/** Any of these may change a rule, and the person's next session must not start with the old one. */
async function changeOnServer<Name extends keyof Operations>(
  context: TeamContext,
  name: Name,
  input: InputOf<Operations[Name]>,
): Promise<ResultOf<Operations[Name]>> {
  const server = await requireTeam(context, "change");
  const result = await callServer(server, name, input);
  await copyRules(context.home, server);
  return result;
}

export const listConflictsWithTeam = teamOperation({
  action: listConflicts.action,
  input: listConflicts.input.extend({ team: z.boolean().default(false) }),
  async run(context, { team, ...asked }): Promise<ResultOf<typeof listConflicts>> {
    if (!team || context.caller.team !== undefined) return listConflicts.run(context, asked);
    const { project, ...wanted } = asked;
    const listed = await callServer(await requireTeam(context, "read", project), "conflict.list", wanted);
    return { ...listed, conflicts: listed.conflicts.map(adoptConflict) };
  },
});

export const settleConflictWithTeam = teamOperation({
  ...settleConflict,
  async run(context, asked): Promise<ResultOf<typeof settleConflict>> {
    if (!isTeamId(asked.id)) return settleConflict.run(context, asked);
    return adoptConflict(await changeOnServer(context, "conflict.settle", { ...asked, id: idOnServer(asked.id) }));
  },
});

function adoptConflict<Sent extends Conflict>(conflict: Sent): Sent {
  return { ...conflict, older: adopt(conflict.older), newer: adopt(conflict.newer) };
}
