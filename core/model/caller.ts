/** A folder's project, as the client resolved it. */
export interface ProjectRef {
  /** The name to give it if it is new. */
  name: string;
  /** Strongest first. See core/projects/identity.ts. */
  aliases: string[];
  root?: string;
  /** It is in no repository, or is gone, so it may be a part of a project above it. */
  loose?: boolean;
  /** For a submodule: the repository around it. */
  parent?: ProjectRef;
}

export type Channel = "shell" | "mcp" | "hook" | "http" | "ui";

/** Who asks, and from where. It travels with each request, so no window decides for another. */
export interface Caller {
  channel: Channel;
  /** Ignored when there is a key, which fixes the user. */
  user: string;
  api_key?: string;
  /** A person is known to be behind this request: at a terminal, in the dashboard, or having just confirmed it. */
  attended?: boolean;
  /** The request is made for this agent, so it has no more than the rights of an agent, whoever holds the key. */
  agent?: string;
  /** Acts in this team's space instead of the user's own. */
  team?: string;
  project?: ProjectRef;
  time_zone?: string;
  /** The request's clock, for tests and simulations. */
  now?: number;
  /** A write is applied once for each id, and a retry gets the first reply. */
  request_id?: string;
  /** The same for all the requests of one client. */
  client_id?: string;
}

/** The program itself, when it works across all spaces. */
export const KEEPER: Caller = { channel: "shell", user: "keeper" };
