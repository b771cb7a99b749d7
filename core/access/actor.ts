import { MemoryError } from "../errors.ts";
import { sha256 } from "../hashes.ts";
import type { Caller } from "../model/caller.ts";
import { type Memory, VISIBILITIES, type Visibility } from "../model/memory.ts";
import type { Directory, Key, Role } from "../ports/directory.ts";

/** The agent that a request without an agent's key writes as. */
export const KEYLESS_AGENT = "user";

type Guarded = Pick<Memory, "visibility" | "agent_id" | "user_id">;

/** A caller whose rights are settled. Every read goes through `sees`, and every change through `mayChange`. */
export interface Actor {
  readonly user: string;
  readonly agent: string;
  readonly space: string;
  /** On the store's own machine, with no key: may manage users and teams, and move everybody's memories. */
  readonly keeper: boolean;
  /** A model is asking, not a person or their script. */
  readonly isAgent: boolean;
  /** A person is asking, and has the right to make rules here. */
  readonly mayApprove: boolean;
  sees(memory: Guarded): boolean;
  mayWrite(visibility: Visibility): boolean;
  mayChange(memory: Guarded & Pick<Memory, "approved">): boolean;
}

export function userName(name: string): string {
  return name.trim().toLowerCase();
}

/** The space of an owner, who is a user's name or `team:NAME`. */
export function spaceOf(owner: string): string {
  return owner.startsWith("team:") ? userName(owner) : `user:${userName(owner)}`;
}

export function ownerOf(space: string): string {
  return space.replace(/^user:/, "");
}

/** `keyHash` stands in for the key where work was left for later, since the key itself is never written down. */
export async function authenticate(
  caller: Caller,
  directory: Directory,
  keyHash = caller.api_key && sha256(caller.api_key),
): Promise<Actor> {
  const key = await keyOf(keyHash, caller, directory);
  const user = key?.user_id ?? userName(caller.user);
  if (!user || user.includes(":")) {
    throw new MemoryError("invalid", `"${user}" cannot be a user's name. Give one that is not empty and has no colon.`);
  }
  const team = caller.team === undefined ? undefined : userName(caller.team);
  const role = team === undefined ? "maintainer" : await roleOf(team, user, directory);

  const agentKey = key?.agent_id ? key : undefined;
  const namedAgent = agentKey?.agent_id ?? caller.agent;
  const isAgent = namedAgent !== undefined || caller.channel === "mcp" || caller.channel === "hook";
  const isAttended = caller.attended === true && caller.channel !== "http";
  const isPerson = namedAgent === undefined && (isAttended || (key !== undefined && !isAgent));
  const reads = agentKey ? readRights(agentKey) : (memory: Guarded) => memory.visibility === "shared" || !isAgent;
  // Only an import can put a private memory in a team's space, where two members' agents may have one name.
  const sees =
    team === undefined
      ? reads
      : (memory: Guarded) => (memory.visibility === "shared" || memory.user_id === user) && reads(memory);
  const mayWrite = (visibility: Visibility): boolean =>
    role !== "reader" &&
    (team === undefined || visibility === "shared") &&
    (agentKey?.can_write.includes(visibility) ?? true);

  return {
    user,
    agent: namedAgent ?? KEYLESS_AGENT,
    space: team === undefined ? `user:${user}` : `team:${team}`,
    keeper: !key && !isAgent,
    isAgent,
    mayApprove: isPerson && role === "maintainer",
    sees,
    mayWrite,
    mayChange: (memory) =>
      sees(memory) &&
      mayWrite(memory.visibility) &&
      (role === "maintainer" || memory.user_id === user) &&
      (!memory.approved || (!isAgent && role === "maintainer")),
  };
}

/** The keeper's rights over any one space, for work that spans them all. */
export function keeperOf(space: string): Actor {
  const always = (): boolean => true;
  return {
    user: ownerOf(space),
    agent: KEYLESS_AGENT,
    space,
    keeper: true,
    isAgent: false,
    mayApprove: false,
    sees: always,
    mayWrite: always,
    mayChange: always,
  };
}

export function requireKeeper(actor: Actor, action: string): void {
  if (actor.keeper) return;
  throw new MemoryError(
    "forbidden",
    `Cannot ${action} with a key or as an agent. Run it in a shell on the store's machine.`,
  );
}

async function keyOf(hash: string | undefined, { channel }: Caller, directory: Directory): Promise<Key | undefined> {
  if (!hash) {
    if (channel !== "http") return undefined;
    throw new MemoryError("unauthorized", "This request has no key. Send one as `Authorization: Bearer KEY`.");
  }
  const key = await directory.key(hash);
  if (key && key.revoked_at === null) return key;
  throw new MemoryError(
    "unauthorized",
    "This API key is unknown or was revoked. `memory agent add` issues a new one for an agent, and `memory user add` for a person.",
  );
}

async function roleOf(team: string, user: string, directory: Directory): Promise<Role> {
  const [member] = await directory.members({ team, user });
  if (member) return member.role;
  throw new MemoryError(
    "forbidden",
    `${user} is not a member of the team "${team}". Ask whoever runs the server to add you.`,
  );
}

function readRights({ agent_id, can_read }: Key): (memory: Guarded) => boolean {
  const named = VISIBILITIES.filter((visibility) => can_read.includes(visibility));
  const visibilities = new Set<string>(named.length > 0 ? named : VISIBILITIES);
  const authors = new Set(can_read.filter((name) => !visibilities.has(name)));
  // An imported key may bear the reserved name, under which the person's own private memories are stored.
  const self = agent_id === KEYLESS_AGENT ? undefined : agent_id;
  return (memory) =>
    visibilities.has(memory.visibility) &&
    (memory.agent_id === self ||
      (memory.visibility === "shared" && (authors.size === 0 || authors.has(memory.agent_id))));
}
