import { setTimeout as wait } from "node:timers/promises";
import { answerHook, type HookAnswer, hookInput } from "../core/injection/hook.ts";
import { isInTurn } from "../core/injection/hook-events.ts";
import { teamRulesFor } from "../team/rules.ts";
import { daemonOperation } from "./daemon-operation.ts";

/** A hook waits for capture for at most this share of the time that it has left, and answers from what is there. */
const CAPTURE_SHARE = 0.6;

/** Answers a client's hook once what earlier hooks delivered is searchable. */
const hook = daemonOperation({
  action: "answer a hook",
  input: hookInput,
  async run(context, asked): Promise<HookAnswer> {
    const { capture } = context.service;
    if (asked.event === "session-start") context.service.sync.sessionStarted(context.actor.user);
    // A prompt stays in the inbox until its turn ends, so that storing it costs the person no time.
    if (asked.event !== "prompt" && !isInTurn(asked.event)) void capture.drain();
    if (capture.busy && !isInTurn(asked.event)) {
      const patience = Math.max(0, asked.deadline - Date.now()) * CAPTURE_SHARE;
      await Promise.race([capture.drained(), wait(patience, undefined, { ref: false })]);
    }
    const teamRules = asked.inject ? await teamRulesFor(context, asked.event === "session-start") : [];
    return answerHook(context, { ...asked, teamRules });
  },
});

export const captureOperations = { hook };
