import type { Actor } from "../core/access/actor.ts";
import { MemoryError } from "../core/errors.ts";
import { type ProjectChoice, requireProject } from "../core/projects/catalog.ts";
import { findProject } from "../core/projects/identity.ts";
import { type Connection, isFor, readConnections } from "./connections.ts";
import type { RemoteRequest } from "./remote.ts";
import type { TeamContext } from "./team-operation.ts";

export type Reach = Connection & RemoteRequest;

/** How this caller reaches the team of the named project, or of the current one. Undefined if there is no way. */
export async function findTeam(context: TeamContext, choice?: ProjectChoice): Promise<Reach | undefined> {
  const { actor, caller, home, space } = context;
  // A server answers from its own store, whatever its home is connected to.
  if (caller.channel === "http" || caller.team !== undefined || !readsEveryAuthor(actor)) return undefined;
  const project = choice ?? caller.project;
  const connections = project === undefined ? [] : readConnections(home);
  if (project === undefined || connections.length === 0) return undefined;

  const { catalog } = await space.read();
  const aliases =
    typeof project === "string"
      ? requireProject(catalog, project).aliases
      : [...project.aliases, ...(findProject(catalog, project)?.aliases ?? [])];
  const connection = connections.find((known) => isFor(known, actor.user, aliases));
  const agent = actor.mayApprove ? undefined : actor.agent;
  return connection && { ...connection, agent, time_zone: caller.time_zone, requestId: caller.request_id };
}

export async function requireTeam(
  context: TeamContext,
  purpose: "read" | "change",
  choice?: ProjectChoice,
): Promise<Reach> {
  const { actor, caller } = context;
  if (!readsEveryAuthor(actor) || (purpose === "change" && !actor.mayWrite("shared"))) {
    throw new MemoryError(
      "forbidden",
      `Cannot ${purpose} the team's memories: this key has no right to. Use one that may ${purpose} all that is shared.`,
    );
  }
  const team = await findTeam(context, choice);
  if (team) return team;
  const cause =
    caller.channel === "http"
      ? "the request names none. Add ?team=NAME to the URL"
      : "this project is not connected to one. Run `memory connect URL` in its folder";
  throw new MemoryError("refused", `Cannot reach the team: ${cause}.`);
}

/** The server knows nothing of the keys of this machine's agents, so one whose reading is limited stays at home. */
function readsEveryAuthor(actor: Actor): boolean {
  return actor.sees({ visibility: "shared", agent_id: "", user_id: "" });
}
