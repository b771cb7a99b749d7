import * as z from "zod";
import { requireKeeper } from "../access/actor.ts";
import { MemoryError } from "../errors.ts";
import { VISIBILITIES } from "../model/memory.ts";
import { operation } from "../operation.ts";
import { type Member, ROLES } from "../ports/directory.ts";
import { type IssuedKey, issueKey, keyHeldBy, revokeKey } from "./keys.ts";
import { accountName } from "./names.ts";

export type Membership = Pick<Member, "team" | "role">;

export interface UserView {
  user_id: string;
  /** Whether their own key works. */
  active: boolean;
  /** How many of their agents' keys work. */
  agents: number;
  teams: Membership[];
}

export interface Identity {
  user_id: string;
  /** Null for a person. */
  agent_id: string | null;
  teams: Membership[];
}

/** Issues a person's key, in place of any that they had. With `team`, they join it too. */
export const addUser = operation({
  action: "add the user",
  input: z.object({ user_id: accountName, team: accountName.optional(), role: z.enum(ROLES).optional() }),
  async run(context, { user_id, team, role }): Promise<IssuedKey & { teams: Membership[] }> {
    const { directory } = context.ports;
    requireKeeper(context.actor, "add a user");
    if (team === undefined && role !== undefined) {
      throw new MemoryError("invalid", "Cannot add the user: a role is held in a team. Name it with --team.");
    }
    if (team !== undefined) {
      const [known] = await directory.members({ team, user: user_id });
      await directory.putMember({ team, user_id, role: role ?? known?.role ?? "writer" });
    }
    const grant = { user_id, agent_id: null, can_read: [], can_write: VISIBILITIES, description: "" };
    const issued = await issueKey(context, async () => grant);
    return { ...issued, teams: memberships(await directory.members({ user: user_id })) };
  },
});

/** A leaver's keys die, their agents' too, and they leave every team. All memories stay. */
export const removeUser = operation({
  action: "remove the user",
  input: z.object({ user_id: accountName }),
  async run(context, { user_id }): Promise<{ user_id: string; revoked: number; teams: Membership[] }> {
    const { directory } = context.ports;
    requireKeeper(context.actor, "remove a user");
    const own = await keyHeldBy(context, user_id, null);
    // Their own key goes first, as it could issue more while the others are being listed.
    if (own) await revokeKey(context, own);
    const keys = await directory.keys(user_id);
    const members = await directory.members({ user: user_id });
    if (keys.length + members.length === 0) {
      throw new MemoryError("not_found", `There is no user "${user_id}". \`memory user list\` shows the names.`);
    }
    const working = keys.filter((key) => key.revoked_at === null);
    for (const key of working) await revokeKey(context, key);
    for (const { team } of members) await directory.removeMember(team, user_id);
    return { user_id, revoked: working.length + (own?.revoked_at === null ? 1 : 0), teams: memberships(members) };
  },
});

export const listUsers = operation({
  action: "list users",
  input: z.object({}),
  async run({ actor, ports: { directory } }): Promise<{ users: UserView[] }> {
    requireKeeper(actor, "list users");
    const members = Map.groupBy(await directory.members(), (member) => member.user_id);
    const users = [...Map.groupBy(await directory.keys(), (key) => key.user_id)].map(([user_id, keys]) => {
      const working = keys.filter((key) => key.revoked_at === null);
      const agents = working.filter((key) => key.agent_id !== null).length;
      return { user_id, active: working.length > agents, agents, teams: memberships(members.get(user_id) ?? []) };
    });
    return { users };
  },
});

export const whoami = operation({
  action: "check the key",
  input: z.object({}),
  async run({ actor, ports }): Promise<Identity> {
    const teams = memberships(await ports.directory.members({ user: actor.user }));
    return { user_id: actor.user, agent_id: actor.isAgent ? actor.agent : null, teams };
  },
});

function memberships(members: readonly Member[]): Membership[] {
  return members.map(({ team, role }) => ({ team, role }));
}
