import { ADAPTERS } from "../clients/registry.ts";
import { authenticate } from "../core/access/actor.ts";
import { Recorder } from "../core/capture/recorder.ts";
import { noteOptOut, storeCaptured } from "../core/capture/store-captured.ts";
import type { Engine } from "../core/engine.ts";
import { MemoryError } from "../core/errors.ts";
import { DAY } from "../core/forgetting/strength.ts";
import { isInTurn } from "../core/injection/hook-events.ts";
import type { Caller } from "../core/model/caller.ts";
import type { Context } from "../core/operation.ts";
import { placed } from "../core/projects/placed.ts";
import type { Delivery } from "../home/inbox.ts";
import { readSettings } from "../home/settings.ts";
import { captureNotes, captureTranscript, catchUpBeside } from "./capture-transcript.ts";
import { catchUp } from "./catch-up.ts";

/** Stores what some hooks of one session delivered, then what is new in its transcript. It yields between steps. */
export async function* captureDeliveries(
  engine: Engine,
  home: string,
  deliveries: readonly Delivery[],
): AsyncGenerator<void> {
  if (deliveries.length === 0) return;
  const last = deliveries.findLast(({ event }) => !isInTurn(event)) ?? deliveries[deliveries.length - 1];
  const { session, transcript, keyHash, commands } = last;
  const { own, context } = await contextsFor(engine, last);
  const recorder = new Recorder(session, null);
  for (const { closed = false, forked, at, events, event } of deliveries) {
    if (closed && context) await storeCaptured(context, recorder.end());
    // What a key may not store, or stores for somebody else, must not be caught up later without that key.
    const isElsewhere = context?.space !== own.space;
    if (!isInTurn(event)) await noteOptOut(own, session.id, { closed: closed || isElsewhere, forked, at });
    if (!isInTurn(event) && context && isElsewhere) await noteOptOut(context, session.id, { closed, forked, at });
    for (const each of events) recorder.add(each);
  }
  if (!context) return;
  await storeCaptured(context, recorder.end());

  const isFollowed = transcript && !last.closed && !isInTurn(last.event);
  const transcripts = isFollowed
    ? (await ADAPTERS.find(({ id }) => id === session.client)?.history?.())?.transcripts
    : undefined;
  const isStart = deliveries.some(({ event }) => event === "session-start");
  if (!transcripts && !isStart) return;
  // From the file alone: one window's environment must not decide what all keep.
  const settings = await readSettings({}, { MEMORY_HOME: home });
  const oldest = settings.episode_retention_days ? context.now - settings.episode_retention_days * DAY : -Infinity;
  const following = transcripts && { context, transcripts, keyHash, commands, oldest };
  if (transcript && following) {
    yield* captureNotes(following, transcript, session.client);
    yield* captureTranscript(following, transcript, session);
  }
  if (isStart && !keyHash) yield* catchUp(context, settings, last.closed === true);
  if (isStart && transcript && following) yield* catchUpBeside(following, transcript, session.client);
}

/** The hook's user, and the same with the hook's key, if that may write at all. */
async function contextsFor(
  engine: Engine,
  { caller: given, keyHash }: Delivery,
): Promise<{ own: Context; context?: Context }> {
  const caller: Caller = { ...given, channel: "hook" };
  const { directory } = engine.ports;
  const own = engine.contextOf(await authenticate(caller, directory), caller);
  const actor = await authenticate(caller, directory, keyHash).catch((error: unknown) => {
    if (!(error instanceof MemoryError) || error.code !== "unauthorized") throw error;
  });
  const mayWrite = actor && (actor.mayWrite("shared") || actor.mayWrite("private"));
  return { own, context: mayWrite ? await placed(engine.contextOf(actor, caller)) : undefined };
}
