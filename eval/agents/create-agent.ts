import type { AgentChoice } from "../plan.ts";
import type { Agent } from "./agent.ts";
import { claudeCodeAgent } from "./claude-code.ts";
import { commandAgent } from "./command.ts";
import { endpointAgent } from "./endpoint.ts";
import { withHooks } from "./with-hooks.ts";

export function createAgent(choice: AgentChoice): Agent {
  if (choice.type === "claude-code") return claudeCodeAgent(choice.program, choice.model);
  return withHooks(choice.type === "command" ? commandAgent(choice.command) : endpointAgent(choice.url, choice.model));
}
