/** The moments at which a client would have run a hook, over all sessions in time order. */
import { failureAmong } from "../../clients/hooks/handle.ts";
import type { KeptEvent, Outcome, Said } from "../../core/capture/events.ts";
import type { HookEvent } from "../../core/injection/hook-events.ts";
import type { PastSession } from "./past.ts";

export interface Moment {
  readonly session: PastSession;
  readonly event: HookEvent;
  readonly at: number;
  readonly branch: string | null;
  /** What happened since the session's last moment. */
  readonly events: readonly KeptEvent[];
  readonly prompt?: string;
  readonly file?: string;
  readonly failure?: Outcome;
}

/** A memory under test. It hears of every moment in turn, and answers with what the model would be told. */
export type Teller = (moment: Moment) => Promise<string> | string;

export interface Telling {
  readonly moment: Moment;
  readonly told: string;
}

export function momentsOf(sessions: readonly PastSession[]): Moment[] {
  return sessions.flatMap(momentsIn).sort((a, b) => a.at - b.at);
}

function momentsIn(session: PastSession): Moment[] {
  const moments: Moment[] = [];
  const since: KeptEvent[] = [];
  let { at, branch = null } = session.events[0];
  let isInTurn = false;
  const hook = (event: HookEvent, about: Partial<Moment> = {}): void => {
    moments.push({ session, event, at, branch, events: since.splice(0), ...about });
  };
  hook("session-start");
  for (const event of session.events) {
    // A client that starts a session with the last one's plan sends that as the prompt.
    const request: Said | false = (event.type === "prompt" || (event.type === "plan" && !isInTurn)) && event;
    if (request && isInTurn) hook("stop");
    [at, branch] = [Math.max(at, event.at), event.branch ?? branch];
    if (event.type !== "read") since.push(event);
    if (request) isInTurn = true;
    if (request) hook("prompt", { prompt: request.text });
    else if (event.type === "read" || event.type === "edit") hook("tool", { file: event.path });
    else if (failureAmong([event])) hook("tool-failure", { failure: failureAmong([event]) });
  }
  hook("stop");
  return moments;
}
