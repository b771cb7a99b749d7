import * as z from "zod";
import type { Actor } from "../access/actor.ts";
import { MemoryError } from "../errors.ts";
import { LIMITS } from "../model/limits.ts";
import { VISIBILITIES } from "../model/memory.ts";
import { cleanText, label } from "../model/schemas.ts";
import { type Context, operation } from "../operation.ts";
import type { Key } from "../ports/directory.ts";
import type { Draft } from "../space/draft.ts";
import { type IssuedKey, issueKey, type KeyView, keyHeldBy, revokeKey, viewOfKey } from "./keys.ts";
import { agentName } from "./names.ts";

/** Issues an agent's key. Adding a known agent again rotates its key, and keeps whichever rights are not given. */
export const addAgent = operation({
  action: "add the agent",
  input: z.object({
    agent_id: agentName,
    /** Visibilities, and the agents whose memories it may read. Naming none of a sort allows all of that sort. */
    can_read: z.array(label).max(200).optional(),
    can_write: z.array(z.enum(VISIBILITIES)).optional(),
    description: z.string().overwrite(cleanText).max(2000).optional(),
    /** Where the name is a revoked agent's: it is the same agent, so it gets its private memories back. */
    inherit: z.boolean().default(false),
  }),
  async run(context, asked): Promise<IssuedKey> {
    const { actor } = context;
    requirePerson(actor, "add an agent");
    return issueKey(context, async (draft) => {
      const former = await keyHeldBy(context, actor.user, asked.agent_id);
      if (former && former.revoked_at !== null && !asked.inherit) disown(context, draft, asked.agent_id);
      return {
        user_id: actor.user,
        agent_id: asked.agent_id,
        can_read: [...new Set(asked.can_read ?? former?.can_read ?? [])],
        can_write: [...new Set(asked.can_write ?? former?.can_write ?? VISIBILITIES)],
        description: asked.description ?? former?.description ?? "",
      };
    });
  },
});

/** Puts a revoked agent's private memories under a name that no agent can be given, as it has a comma. */
function disown({ now }: Context, draft: Draft, agent: string): void {
  for (const memory of [...draft.loaded.index.all()]) {
    if (memory.agent_id !== agent || memory.visibility !== "private") continue;
    draft.edit(memory, { agent_id: `${agent.slice(0, LIMITS.nameLength - 20)}, revoked` }, now);
  }
}

export const rotateAgent = operation({
  action: "rotate the agent's key",
  input: z.object({ agent_id: label }),
  async run(context, { agent_id }): Promise<IssuedKey> {
    const former = await agentKey(context, agent_id, "rotate");
    if (former.revoked_at === null) return issueKey(context, async () => former);
    throw new MemoryError(
      "refused",
      `Cannot rotate the key of "${agent_id}": it was revoked. \`memory agent add\` lets the agent back in.`,
    );
  },
});

/** The agent's memories stay. Its private ones are then seen only by the person. */
export const revokeAgent = operation({
  action: "revoke the agent's key",
  input: z.object({ agent_id: label }),
  async run(context, { agent_id }): Promise<KeyView> {
    return revokeKey(context, await agentKey(context, agent_id, "revoke"));
  },
});

export const listAgents = operation({
  action: "list agents",
  input: z.object({}),
  async run({ actor, ports }): Promise<{ agents: KeyView[] }> {
    requirePerson(actor, "list agents");
    const keys = await ports.directory.keys(actor.user);
    return { agents: keys.filter((key) => key.agent_id !== null).map(viewOfKey) };
  },
});

async function agentKey(context: Context, agent: string, verb: string): Promise<Key> {
  requirePerson(context.actor, `${verb} a key`);
  const key = await keyHeldBy(context, context.actor.user, agent);
  if (key) return key;
  throw new MemoryError(
    "not_found",
    `Cannot ${verb} the key: there is no agent "${agent}". \`memory agent list\` shows the names.`,
  );
}

function requirePerson({ isAgent }: Actor, action: string): void {
  if (!isAgent) return;
  throw new MemoryError("forbidden", `Cannot ${action} as an agent. Use a person's key, or a shell with no key.`);
}
