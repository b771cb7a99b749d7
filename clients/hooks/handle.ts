/** The hook's own process: it leaves what is to be captured in the inbox, asks the daemon for an answer, and prints that. */

import { existsSync, readFileSync } from "node:fs";
import type { KeptEvent, Outcome, SessionEvent } from "../../core/capture/events.ts";
import { isSaid } from "../../core/capture/events.ts";
import { sha256 } from "../../core/hashes.ts";
import type { HookAnswer, hookInput } from "../../core/injection/hook.ts";
import { type HookEvent, isInTurn } from "../../core/injection/hook-events.ts";
import type { Caller } from "../../core/model/caller.ts";
import { LIMITS } from "../../core/model/limits.ts";
import type { Operation } from "../../core/operation.ts";
import { pathWithin } from "../../core/write/paths.ts";
import { deliverTo } from "../../home/inbox.ts";
import { prepareHome } from "../../home/paths.ts";
import { branchIn, realFile, resolveProject } from "../../home/project.ts";
import type { Settings } from "../../home/settings.ts";
import { RpcClient } from "../../rpc/client.ts";
import { callerOf } from "../../rpc/local-caller.ts";
import type { Adapter, Hooks, Payload } from "../adapter.ts";
import { isExcluded } from "../opt-out.ts";

export interface Hooked {
  readonly adapter: Adapter & { hooks: Hooks };
  readonly event: HookEvent;
  readonly payload: Payload;
  readonly deadline: number;
}

export async function handleHook(settings: Settings, { adapter, event, payload, deadline }: Hooked): Promise<string> {
  const { hooks, id: client } = adapter;
  const person = callerOf(settings, "hook");
  const at = person.now ?? Date.now();
  const call = hooks.read(event, payload, at);
  const folder = call.folder ?? process.cwd();
  const caller: Caller = { ...person, project: resolveProject(folder, { quick: isInTurn(event) }) };
  const root = caller.project?.root;
  const branch = branchIn(root)?.slice(0, LIMITS.nameLength) ?? null;
  // A client that names no session gets one for this call alone.
  const session = {
    id: (call.session ?? crypto.randomUUID()).slice(0, LIMITS.nameLength),
    client,
    scripted: call.scripted,
  };
  const happened = call.events.map((each) =>
    each.type === "edit" || each.type === "read" ? { ...each, path: realFile(folder, each.path) } : each,
  );
  const request: SessionEvent[] = call.request ? [{ type: "prompt", text: call.request, at }] : [];
  const [events, requests] = [await kept(happened, root), await kept(request, root)];

  const closed = !settings.hooks || !settings.capture || isExcluded(settings.capture_exclude, folder, caller.project);
  const { capture_commands: commands, api_key } = settings;
  const captured = events
    .filter(({ type }) => !closed && (commands || (type !== "outcome" && type !== "commit")))
    .filter((each) => !call.subagent || !isSaid(each))
    .map((each) => ({ ...each, branch }));
  if (captured.length > 0 || !isInTurn(event)) {
    const { user, project, time_zone, now } = caller;
    const about = {
      caller: { user, project, time_zone, now },
      keyHash: api_key && sha256(api_key),
      session,
      event,
      at,
      commands,
    };
    deliverTo(prepareHome(settings.home), {
      ...about,
      events: captured,
      transcript: call.transcript,
      forked: call.forked,
      closed,
    });
  }

  const files = happened.flatMap(
    (each) => ((each.type === "read" || each.type === "edit") && pathWithin(root, each.path)) || [],
  );
  const failure = failureAmong(events);
  const hasQuestion = files.length > 0 || failure !== undefined || event === "subagent-start" || hooks.startsAtTool;
  if (!settings.hooks || (isInTurn(event) && !(settings.inject && hasQuestion))) return "";

  // Somebody who only ever uses hooks must still hear of a fault in the store.
  const notices: string[] = [];
  const isHeard = hooks.canNotify && event === "session-start" && settings.inject && !call.scripted;
  const onNotice = isHeard ? (notice: string) => notices.push(`memory: ${notice}`) : undefined;
  const daemon = new RpcClient<{ hook: Operation<typeof hookInput, HookAnswer> }>(settings, caller, onNotice);
  const { context, notice } = await daemon
    .call("hook", {
      ...{ event, client, branch, files, failure, deadline },
      session: session.id,
      subagent: call.subagent?.slice(0, LIMITS.nameLength),
      scripted: call.scripted,
      prompt: [...requests, ...events].filter(isSaid).find(({ type }) => type === "prompt")?.text,
      emptied: call.emptied,
      can_notify: hooks.canNotify,
      may_be_scripted: call.scripted === undefined,
      remind_every: hooks.remindEvery,
      starts: hooks.startsAtTool,
      has_file_hooks: (hooks.startsAtTool || !isInTurn(event)) && hasFileHooks(adapter),
      inject: settings.inject && !call.unheard,
    })
    .finally(() => daemon.close());
  return hooks.write(
    event,
    { context, notice: [...notices, ...(notice ? [notice] : [])].join("\n") || undefined },
    payload,
  );
}

/** A command that failed for another reason than the code in hand, and so may have a lesson. */
export function failureAmong(events: readonly KeptEvent[]): Outcome | undefined {
  return events
    .filter((each) => each.type === "outcome")
    .find(({ failed, error }) => failed && error && error.sort !== "code");
}

/** Scrubbing is loaded only when there is something to scrub. A file that is read is not kept at all. */
async function kept(events: readonly SessionEvent[], root: string | undefined): Promise<KeptEvent[]> {
  if (events.every(({ type }) => type === "read")) return [];
  const { distil } = await import("../../core/capture/distil.ts");
  return events.flatMap((event) => distil(event, { root, commands: true }));
}

/** Whether a client's own file of hooks has ours for an event. */
export function listsHook({ files, hooks }: Hooked["adapter"], event: HookEvent): boolean {
  const file = hooks.scripts ? undefined : files().hooks;
  return !!file && existsSync(file) && new RegExp(` hook ${event}[ "]`).test(readFileSync(file, "utf8"));
}

/** Not if its settings have the older set of our hooks, which told us of no tool call. */
function hasFileHooks(adapter: Hooked["adapter"]): boolean {
  return listsHook(adapter, "tool") || !listsHook(adapter, "session-start");
}
