import { addAgent, listAgents, revokeAgent, rotateAgent } from "./agents.ts";
import { addMember, listMembers, removeMember } from "./teams.ts";
import { addUser, listUsers, removeUser, whoami } from "./users.ts";

export const accountOperations = {
  whoami,
  "agent.add": addAgent,
  "agent.list": listAgents,
  "agent.rotate": rotateAgent,
  "agent.revoke": revokeAgent,
  "user.add": addUser,
  "user.list": listUsers,
  "user.remove": removeUser,
  "team.add": addMember,
  "team.list": listMembers,
  "team.remove": removeMember,
};
