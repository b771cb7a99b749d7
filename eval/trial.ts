import { messageOf } from "../core/errors.ts";
import { estimateTokens } from "../core/recall/pack.ts";
import type { Agent, Reply, Window } from "./agents/agent.ts";
import { diagnose } from "./diagnose.ts";
import { INSTRUCTION, isRight } from "./grade.ts";
import type { Access, TestStore } from "./memory/subject.ts";
import type { Miss } from "./miss.ts";
import type { Way } from "./plan.ts";
import { describeExpected, type Question } from "./suite.ts";
import { NO_MEMORY, type Wiring } from "./wiring.ts";

export const ARMS = ["control", "memory"] as const;
export type Arm = (typeof ARMS)[number];

const ANSWER_LENGTH = 2000;

/** One question, asked once in one arm. */
export interface Trial {
  id: string;
  repeat: number;
  arm: Arm;
  group?: string;
  told?: string;
  question: string;
  expected: string;
  /** An error says nothing about the memory, and counts on neither side. */
  outcome: "right" | "wrong" | "error";
  answer?: string;
  error?: string;
  miss?: Miss;
  /** Whether the evidence was among the top results. */
  hit?: boolean;
  /** These four are of the window that was asked. */
  ms?: number;
  input_tokens?: number;
  output_tokens?: number;
  /** An estimate of what the memory added. */
  injected_tokens?: number;
}

/** What a trial runs with. The control has no store. */
export interface Rig {
  readonly agent: Agent;
  readonly store?: TestStore;
  readonly via: Way;
  readonly folder: string;
  readonly env: NodeJS.ProcessEnv;
}

function wiringOf({ store, via }: Rig, access: Access): Wiring {
  if (!store || via === "recall") return NO_MEMORY;
  const wiring = store.wiring(access);
  if (via === "hooks") return { ...NO_MEMORY, hooks: wiring.hooks };
  return via === "tools" ? { ...wiring, hooks: {} } : wiring;
}

/** The windows of a trial: one that is told the fact, if there is a fact to tell, and one that is asked. */
export function windowsOf(rig: Rig, { told, text, asOf }: Question): { telling?: Window; asking: Window } {
  const instruction = asOf ? `${INSTRUCTION} Today is ${asOf.slice(0, 10)}.` : INSTRUCTION;
  const shared = { instruction, context: "", folder: rig.folder, env: rig.env };
  return {
    telling: told === undefined ? undefined : { ...shared, prompt: told, wiring: wiringOf(rig, "write") },
    asking: { ...shared, prompt: text, wiring: wiringOf(rig, "read") },
  };
}

async function askWithin(agent: Agent, window: Window, seconds: number, interrupt: AbortSignal): Promise<Reply> {
  const timeout = AbortSignal.timeout(seconds * 1000);
  try {
    return await agent.ask(window, AbortSignal.any([interrupt, timeout]));
  } catch (error) {
    throw timeout.aborted ? new Error(`No answer in ${seconds} s. Allow more with --timeout.`) : error;
  }
}

/** Rejects only when interrupted. Any other failure is the trial's outcome. */
export async function runTrial(
  rig: Rig,
  question: Question,
  { repeat, seconds, interrupt }: { repeat: number; seconds: number; interrupt: AbortSignal },
): Promise<Trial> {
  const { agent, store, via } = rig;
  const { id, group, told, text, expected } = question;
  const arm: Arm = store ? "memory" : "control";
  const about = { id, repeat, arm, group, told, question: text, expected: describeExpected(expected) };
  const { telling, asking } = windowsOf(rig, question);
  try {
    if (telling) await askWithin(agent, telling, seconds, interrupt);
    const started = performance.now();
    const context = via === "recall" ? await store?.recall?.(question) : undefined;
    const reply = await askWithin(agent, { ...asking, context: context ?? "" }, seconds, interrupt);
    const ms = Math.round(performance.now() - started);
    const { answer, saw, isPartlyObserved, input_tokens, output_tokens } = reply;
    const right = isRight(answer, expected);
    return {
      ...about,
      outcome: right ? "right" : "wrong",
      answer: answer.trim().slice(0, ANSWER_LENGTH).toWellFormed(),
      ...(store && (await diagnose(store, via, question, reply, right))),
      ms,
      input_tokens,
      output_tokens,
      injected_tokens: isPartlyObserved ? undefined : estimateTokens(saw.join("\n").trim()),
    };
  } catch (error) {
    interrupt.throwIfAborted();
    return { ...about, outcome: "error", error: messageOf(error) };
  }
}
