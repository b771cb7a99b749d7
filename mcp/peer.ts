/**
 * The client behind one request, whichever revision of MCP it speaks. Before 2026-07-28 a client introduces itself once,
 * and the server sends it questions. From then on it introduces itself in every request, and a question is a result,
 * which the client answers by making the same call again.
 */
import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type ClientCapabilities,
  type Implementation,
  type InputRequest,
  type InputRequiredResult,
  inputRequired,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import * as z from "zod";

const ANSWER = "answer";

/** Ends a call with a question. The call comes again, with the answer. */
export class QuestionForClient extends Error {
  readonly result: InputRequiredResult;

  constructor(question: InputRequest, state: string) {
    super("The client has to answer first.");
    this.result = inputRequired({ inputRequests: { [ANSWER]: question }, requestState: state });
  }
}

export class Peer {
  readonly info: Implementation | undefined;
  readonly capabilities: ClientCapabilities;
  /** Whether questions are asked by throwing a `QuestionForClient`, and not with `ask`. */
  readonly answersByRetry: boolean;
  /** When this call is such a retry: the state that went with the question, and the answer, unchecked. */
  readonly retry: { state: string; answer: unknown } | undefined;
  readonly #request: ServerContext["mcpReq"];

  constructor(server: Server, { mcpReq }: ServerContext) {
    const envelope: Record<string, unknown> = mcpReq.envelope ?? {};
    const declared = envelope[CLIENT_CAPABILITIES_META_KEY] as ClientCapabilities | undefined;
    const state = mcpReq.requestState<string>();
    this.info = (envelope[CLIENT_INFO_META_KEY] as Implementation | undefined) ?? server.getClientVersion();
    this.capabilities = declared ?? server.getClientCapabilities() ?? {};
    this.answersByRetry = declared !== undefined;
    this.retry = state === undefined ? undefined : { state, answer: mcpReq.inputResponses?.[ANSWER] };
    this.#request = mcpReq;
  }

  /** The answer, unchecked, as the library's own check refuses what some clients send. Undefined if none comes. */
  ask(question: InputRequest, timeout: number): Promise<unknown> {
    return this.#request.send(question, z.unknown(), { timeout, signal: this.#request.signal }).catch(() => undefined);
  }
}
