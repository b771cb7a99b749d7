import * as z from "zod";
import { requireKeeper } from "../access/actor.ts";
import { MemoryError } from "../errors.ts";
import { operation } from "../operation.ts";
import { type Member, ROLES } from "../ports/directory.ts";
import { accountName } from "./names.ts";

/** Makes a user a member, or gives a member another role. A team comes to be with its first member. */
export const addMember = operation({
  action: "add the member",
  input: z.object({ team: accountName, user_id: accountName, role: z.enum(ROLES).optional() }),
  async run({ actor, ports: { directory } }, { team, user_id, role }): Promise<Member> {
    requireKeeper(actor, "add a member");
    if (!(await directory.keys(user_id)).some((key) => key.revoked_at === null)) {
      throw new MemoryError(
        "not_found",
        `Cannot add "${user_id}" to ${team}: they have no key. Issue one with \`memory user add\`.`,
      );
    }
    const [known] = await directory.members({ team, user: user_id });
    const member = { team, user_id, role: role ?? known?.role ?? "writer" };
    await directory.putMember(member);
    return member;
  },
});

/** What they stored stays with the team. */
export const removeMember = operation({
  action: "remove the member",
  input: z.object({ team: accountName, user_id: accountName }),
  async run({ actor, ports: { directory } }, { team, user_id }): Promise<Member> {
    requireKeeper(actor, "remove a member");
    const [member] = await directory.members({ team, user: user_id });
    if (!member) {
      throw new MemoryError("not_found", `"${user_id}" is not a member of ${team}. \`memory team list\` shows who is.`);
    }
    await directory.removeMember(team, user_id);
    return member;
  },
});

export const listMembers = operation({
  action: "list teams",
  input: z.object({ team: accountName.optional() }),
  async run({ actor, ports }, { team }): Promise<{ members: Member[] }> {
    requireKeeper(actor, "list teams");
    const members = await ports.directory.members({ team });
    if (team === undefined || members.length > 0) return { members };
    throw new MemoryError("not_found", `There is no team "${team}". \`memory team list\` shows those that exist.`);
  },
});
