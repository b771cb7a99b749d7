import { PROMPT_RECALL } from "../core/injection/prompt-recall.ts";
import { DEFAULT_RESULTS, TOOL_BUDGET } from "../core/model/limits.ts";
import type { RecallInput } from "../core/operations/recall.ts";
import type { Language } from "./sets/scenarios.ts";

export type AgentChoice =
  | { type: "claude-code"; program: string; model?: string }
  | { type: "command"; command: string }
  | { type: "endpoint"; url: string; model: string };

export type TestChoice =
  | { type: "cross-window"; languages: Language[]; runs: number; seed: string }
  | { type: "file"; path: string; repeats?: number; limit?: number };

/** How memories reach the model. `recall` puts one explicit recall's results in the prompt. */
export const WAYS = ["hooks", "tools", "both", "recall"] as const;
export type Way = (typeof WAYS)[number];

/** All that decides what an experiment measures. A run resumes only under the plan that it began with. */
export interface Plan {
  test: TestChoice;
  agent: AgentChoice;
  /** The file that describes another memory. Without it, ours is tested. */
  memory?: string;
  via: Way;
  /** These three are for `recall`. */
  k?: number;
  budget?: number;
  ranking?: "default" | "classic";
}

export function agentName(agent: AgentChoice): string {
  if (agent.type === "claude-code") return agent.model ? `Claude Code (${agent.model})` : "Claude Code";
  return agent.type === "command" ? agent.command : agent.model;
}

/** The recall through which our memories reach the model. */
export function recallOf({
  via,
  k = DEFAULT_RESULTS,
  budget,
  ranking,
}: Plan): Pick<RecallInput, "k"> & Partial<RecallInput> {
  if (via === "tools") return { k, budget: TOOL_BUDGET };
  return via === "recall" ? { k, budget, ranking } : PROMPT_RECALL;
}
