import type { HookAnswer, hookInput } from "../../core/injection/hook.ts";
import type { HookEvent } from "../../core/injection/hook-events.ts";
import type { Caller } from "../../core/model/caller.ts";
import type { Operation } from "../../core/operation.ts";
import { type Delivery, deliverTo } from "../../home/inbox.ts";
import { prepareHome } from "../../home/paths.ts";
import { resolveProject } from "../../home/project.ts";
import type { Settings } from "../../home/settings.ts";
import { RpcClient } from "../../rpc/client.ts";
import { callerOf } from "../../rpc/local-caller.ts";
import { isExcluded } from "./opt-out.ts";
import { outputFor } from "./output.ts";
import type { Payload } from "./payload.ts";

function deliveryOf(event: HookEvent, payload: Payload, caller: Caller, captured: boolean): Delivery {
  const { session, transcript, source, said, inSubagent } = payload;
  const { user, project, time_zone, now } = caller;
  const about = { caller: { user, project, time_zone, now }, session, transcript, at: now ?? Date.now() };
  if (!captured) return { ...about, closed: true };
  const at = new Date(about.at).toISOString();
  return {
    ...about,
    message: said?.text && !inSubagent ? { ...said, at } : undefined,
    since: source === "fork" ? Date.now() : undefined,
    catchUp: event === "session-start",
  };
}

/** Leaves what is to be captured in the inbox, asks the daemon for an answer, and gives the text to print. */
export async function handleHook(
  settings: Settings,
  event: HookEvent,
  payload: Payload,
  deadline: number,
): Promise<string> {
  const { client, session, folder, source, said } = payload;
  const caller = { ...callerOf(settings, "hook"), project: resolveProject(folder) };
  const delivery = deliveryOf(
    event,
    payload,
    caller,
    settings.capture && !isExcluded(settings.capture_exclude, folder, caller.project),
  );
  if (delivery.message || delivery.transcript) deliverTo(prepareHome(settings.home), delivery);

  // Somebody who only ever uses hooks must still hear of a fault in the store.
  const notices: string[] = [];
  const can_notify = client !== "cursor";
  const onNotice =
    can_notify && event === "session-start" ? (notice: string) => notices.push(`memory: ${notice}`) : undefined;
  const { context, notice } = await new RpcClient<{ hook: Operation<typeof hookInput, HookAnswer> }>(
    settings,
    caller,
    onNotice,
  ).call("hook", {
    event,
    session,
    prompt: event === "prompt" ? said?.text : undefined,
    emptied: source === "compact" || source === "clear",
    can_notify,
    deadline,
  });
  return outputFor(client, event, { context, notice: notice ?? (notices.join("\n") || undefined) });
}
