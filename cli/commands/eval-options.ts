import { resolve } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { MemoryError } from "../../core/errors.ts";
import { DEFAULT_RESULTS, LIMITS } from "../../core/model/limits.ts";
import { type AgentChoice, type Plan, type TestChoice, WAYS, type Way } from "../../eval/plan.ts";
import { anchoredLine } from "../../eval/relative-paths.ts";
import { choice, wholeNumber } from "../options.ts";

const DAY_SECONDS = 86_400;

/** What every experiment takes. */
export interface RunOptions extends Pick<Plan, "k" | "budget" | "ranking"> {
  claude?: string;
  command?: string;
  endpoint?: string;
  model?: string;
  memory?: string;
  via?: Way;
  out?: string;
  timeout: number;
  dryRun?: boolean;
}

export function upTo(most: number): (text: string) => number {
  return (text) => {
    const count = wholeNumber(text);
    if (count >= 1 && count <= most) return count;
    throw new InvalidArgumentError(`Give a number from 1 to ${most}.`);
  };
}

function webAddress(text: string): string {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol) && url.username + url.password === "") return text;
  throw new InvalidArgumentError("Give a URL such as http://localhost:11434/v1. A key goes in MEMORY_EVAL_API_KEY.");
}

export function addRunOptions(command: Command): Command {
  const option = (flags: string, description: string): ReturnType<Command["createOption"]> =>
    command.createOption(flags, description);
  return command
    .addOption(
      option("--claude <program>", "the agent is this Claude Code (default: claude)").conflicts([
        "command",
        "endpoint",
      ]),
    )
    .addOption(
      option("--command <line>", "the agent is a command: prompt on stdin, answer on stdout").conflicts([
        "endpoint",
        "model",
      ]),
    )
    .option("--endpoint <url>", "the agent is a model behind an OpenAI-compatible API", webAddress)
    .option("--model <name>", "the model, for --endpoint or Claude Code")
    .option("--memory <file>", "test another memory: a file with its mcpServers and hooks")
    .addOption(choice("--via <way>", "how memories reach the model", WAYS))
    .option("--out <folder>", "where the run is kept; an unfinished run there is resumed")
    .option("--timeout <seconds>", "for each prompt", upTo(DAY_SECONDS), 180)
    .option("--dry-run", "show the commands and the number of model calls, and run nothing");
}

export function addRecallOptions(command: Command): Command {
  return command
    .option("-k <count>", `with --via recall, how many results (default: ${DEFAULT_RESULTS})`, upTo(LIMITS.results))
    .option("--budget <tokens>", "with --via recall, the most text to return", upTo(LIMITS.contentBytes))
    .addOption(choice("--ranking <name>", "with --via recall, the ranking", ["default", "classic"]));
}

function wrongUsage(cause: string): MemoryError {
  return new MemoryError("invalid", `Wrong usage: ${cause}. See \`memory eval --help\`.`);
}

function agentOf({ claude = "claude", command, endpoint, model }: RunOptions): AgentChoice {
  // The agent starts in another folder, where a relative path would lead nowhere.
  if (command !== undefined) return { type: "command", command: anchoredLine(command, process.cwd()) };
  if (endpoint === undefined)
    return { type: "claude-code", program: /[\\/]/.test(claude) ? resolve(claude) : claude, model };
  if (model === undefined) throw wrongUsage("--endpoint needs --model");
  return { type: "endpoint", url: endpoint, model };
}

/** Claude Code and other memories are wired as in daily use. A bare model may be unable to call tools. */
function usualWay(test: TestChoice, agent: AgentChoice, { memory }: RunOptions): Way {
  if (agent.type === "claude-code" || memory !== undefined) return "both";
  return test.type === "cross-window" ? "hooks" : "recall";
}

export function planOf(test: TestChoice, options: RunOptions): Plan {
  const { memory, k, budget, ranking } = options;
  const agent = agentOf(options);
  const via = options.via ?? usualWay(test, agent, options);
  if (via === "recall" && test.type === "cross-window")
    throw wrongUsage("with --via recall nothing would store the fact");
  if (via === "recall" && memory !== undefined)
    throw wrongUsage("another memory is reached by its hooks or tools, not by --via recall");
  if (via !== "recall" && (k ?? budget ?? ranking) !== undefined)
    throw wrongUsage("-k, --budget and --ranking need --via recall");
  return { test, agent, memory: memory && resolve(memory), via, k, budget, ranking };
}
