import type { Wiring } from "../wiring.ts";

/** One session of one prompt. Nothing but the wiring carries anything from one window to the next. */
export interface Window {
  readonly instruction: string;
  readonly prompt: string;
  /** Recalled text, to be put before the prompt. */
  readonly context: string;
  readonly wiring: Wiring;
  /** An empty folder to work in. */
  readonly folder: string;
  readonly env: NodeJS.ProcessEnv;
}

export interface ToolCall {
  readonly name: string;
  readonly input: unknown;
}

export interface Reply {
  readonly answer: string;
  /** Each text that the memory gave the model. */
  readonly saw: readonly string[];
  /** It had tools, and what they gave it is not known. */
  readonly isPartlyObserved?: boolean;
  readonly calls?: readonly ToolCall[];
  readonly input_tokens?: number;
  readonly output_tokens?: number;
}

export interface Agent {
  /** What `ask` would run, a step a line. */
  describe(window: Window): string[];
  /** Rejects on a timeout, a crash or a refusal by the service. Those are errors, never answers. */
  ask(window: Window, signal: AbortSignal): Promise<Reply>;
}

export function preambleOf({ instruction, context }: Window): string {
  return context === "" ? instruction : `${instruction}\n\n${context}`;
}
