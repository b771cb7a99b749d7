import { type Entry, entry } from "./command-entry.ts";

const EVERYDAY = "Memories:";
const CLIENTS = "Agent clients:";
const MOVING = "Moving in and out:";
const PROOF = "Proving that it helps:";
const SHARING = "Agents and teams:";
const UPKEEP = "Upkeep:";

/** Every command. Only the one that was asked for is loaded. */
export const COMMANDS: Record<string, Entry> = {
  remember: entry(EVERYDAY, "store a memory", () => import("./commands/remember.ts"), "defineRemember"),
  recall: entry(
    EVERYDAY,
    "find memories by meaning and by words",
    () => import("./commands/recall.ts"),
    "defineRecall",
  ),
  list: entry(EVERYDAY, "list memories, newest first", () => import("./commands/list.ts"), "defineList"),
  show: entry(EVERYDAY, "show one memory with its history and links", () => import("./commands/show.ts"), "defineShow"),
  update: entry(
    EVERYDAY,
    "change a memory's text, keeping the old one",
    () => import("./commands/remember.ts"),
    "defineUpdate",
  ),
  forget: entry(
    EVERYDAY,
    "take memories out of recall, or purge them",
    () => import("./commands/forget.ts"),
    "defineForget",
  ),
  restore: entry(
    EVERYDAY,
    "bring back a forgotten, superseded or faded memory",
    () => import("./commands/curate.ts"),
    "defineRestore",
  ),
  pin: entry(EVERYDAY, "keep a memory from fading", () => import("./commands/curate.ts"), "definePin"),
  unpin: entry(EVERYDAY, "let a memory fade again", () => import("./commands/curate.ts"), "defineUnpin"),
  mute: entry(EVERYDAY, "keep hooks from telling a memory", () => import("./commands/curate.ts"), "defineMute"),
  unmute: entry(EVERYDAY, "let hooks tell a memory again", () => import("./commands/curate.ts"), "defineUnmute"),
  conflicts: entry(
    EVERYDAY,
    "list outdated memories beside their updates, and settle them",
    () => import("./commands/conflicts.ts"),
    "defineConflicts",
  ),
  session: entry(
    EVERYDAY,
    "list, read and forget agents' sessions",
    () => import("./commands/session.ts"),
    "defineSession",
  ),
  project: entry(
    EVERYDAY,
    "list, rename, merge and link projects",
    () => import("./commands/project.ts"),
    "defineProject",
  ),
  ui: entry(EVERYDAY, "see and correct memories in a browser", () => import("./commands/ui.ts"), "defineUi"),

  mcp: entry(CLIENTS, "serve MCP on stdin and stdout", () => import("./commands/mcp.ts"), "defineMcp"),
  setup: entry(
    CLIENTS,
    "connect the agent clients on this machine",
    () => import("./commands/setup.ts"),
    "defineSetup",
  ),
  path: entry(
    CLIENTS,
    "print this program's path and a block to paste",
    () => import("./commands/path.ts"),
    "definePath",
  ),
  review: entry(
    CLIENTS,
    "read and approve the rules that agents proposed",
    () => import("./commands/review.ts"),
    "defineReview",
  ),
  approve: entry(CLIENTS, "approve rules by id", () => import("./commands/review.ts"), "defineApprove"),
  hook: entry(CLIENTS, "answer an agent client's hook", () => import("./commands/hook.ts"), "defineHook"),

  import: entry(
    MOVING,
    "load a snapshot, or another product's memories",
    () => import("./commands/import.ts"),
    "defineImport",
  ),
  export: entry(MOVING, "write a snapshot, Markdown or CSV", () => import("./commands/export.ts"), "defineExport"),
  sync: entry(MOVING, "keep your machines in step through a folder", () => import("./commands/sync.ts"), "defineSync"),

  why: entry(PROOF, "find where a recall loses a memory", () => import("./commands/why.ts"), "defineWhy"),
  eval: entry(
    PROOF,
    "compare an agent's answers with and without memory",
    () => import("./commands/eval.ts"),
    "defineEval",
  ),

  agent: entry(SHARING, "issue, list and revoke agents' keys", () => import("./commands/agent.ts"), "defineAgent"),
  connect: entry(
    SHARING,
    "attach this project to a team's server",
    () => import("./commands/connect.ts"),
    "defineConnect",
  ),
  share: entry(
    SHARING,
    "copy memories to the team, or into the repository",
    () => import("./commands/share.ts"),
    "defineShare",
  ),
  serve: entry(SHARING, "serve MCP and REST over HTTP", () => import("./commands/serve.ts"), "defineServe"),
  user: entry(SHARING, "on a server: issue and revoke people's keys", () => import("./commands/user.ts"), "defineUser"),
  team: entry(SHARING, "on a server: set a team's members and roles", () => import("./commands/team.ts"), "defineTeam"),

  status: entry(UPKEEP, "show what is stored, and how it is run", () => import("./commands/status.ts"), "defineStatus"),
  doctor: entry(
    UPKEEP,
    "check the store and the clients, and say how to mend them",
    () => import("./commands/doctor.ts"),
    "defineDoctor",
  ),
  maintain: entry(UPKEEP, "run the daily sweep now", () => import("./commands/maintain.ts"), "defineMaintain"),
  reindex: entry(
    UPKEEP,
    "move the store to another embedding model",
    () => import("./commands/reindex.ts"),
    "defineReindex",
  ),
  stop: entry(UPKEEP, "stop the background process", () => import("./commands/status.ts"), "defineStop"),
  completions: entry(
    UPKEEP,
    "print a shell's completion script",
    () => import("./commands/completions.ts"),
    "defineCompletions",
  ),
};
