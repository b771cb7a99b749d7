import { type Entry, entry } from "./command-entry.ts";

const SHARING = "Agents and teams:";

export const SHARING_COMMANDS: Record<string, Entry> = {
  agent: entry(SHARING, "issue, list and revoke agents' keys", () => import("./commands/agent.ts"), "defineAgent"),
  connect: entry(
    SHARING,
    "attach this project to a team's server",
    () => import("./commands/connect.ts"),
    "defineConnect",
  ),
  share: entry(SHARING, "copy memories to the team", () => import("./commands/share.ts"), "defineShare"),
  serve: entry(SHARING, "serve MCP and REST over HTTP", () => import("./commands/serve.ts"), "defineServe"),
  user: entry(SHARING, "on a server: issue and revoke people's keys", () => import("./commands/user.ts"), "defineUser"),
  team: entry(SHARING, "on a server: set a team's members and roles", () => import("./commands/team.ts"), "defineTeam"),
};
