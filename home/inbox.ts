import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { KeptEvent, SessionInfo } from "../core/capture/events.ts";
import type { HookEvent } from "../core/injection/hook-events.ts";
import type { Caller } from "../core/model/caller.ts";
import { readJson, replaceFile } from "../platform/disk.ts";

/** Work that a hook leaves for the daemon. It holds no key, and its events are already scrubbed. */
export interface Delivery {
  readonly caller: Pick<Caller, "user" | "project" | "time_zone" | "now">;
  /** Of the key that the hook ran with, whose rights capture has. */
  readonly keyHash?: string;
  readonly session: SessionInfo;
  readonly event: HookEvent;
  /** When the hook ran. */
  readonly at: number;
  readonly events: readonly KeptEvent[];
  /** Whether commands may be kept of the transcript. */
  readonly commands: boolean;
  /** A transcript to read on in. */
  readonly transcript?: string;
  /** The session has just been forked, so what its transcript has so far is its parent's. */
  readonly forked?: boolean;
  /** Capture is off for this session. */
  readonly closed?: boolean;
}

/** What format 1 may have left in an inbox. */
interface FirstDelivery extends Pick<Delivery, "caller" | "transcript" | "closed"> {
  readonly session: string;
  readonly message?: { role: "user" | "assistant" | "summary"; text: string; at: string };
  readonly since?: number;
}

export const DELIVERY_ENDING = ".json";

export function inboxOf(home: string): string {
  return join(home, "inbox");
}

let delivered = 0;

/** A file outlasts a cold or dead daemon, which finds it on its next start. Names sort by time. */
export function deliverTo(home: string, delivery: Delivery): void {
  const path = join(inboxOf(home), `${Date.now()}-${process.pid}-${String(delivered++).padStart(9, "0")}`);
  mkdirSync(inboxOf(home), { recursive: true, mode: 0o700 });
  replaceFile(path + DELIVERY_ENDING, JSON.stringify(delivery), { flush: false });
}

/** Undefined for a file that is gone or damaged. */
export function readDelivery(path: string): Delivery | undefined {
  const delivery = readJson<Delivery | FirstDelivery>(path);
  if (!delivery || "events" in delivery) return delivery;
  const { session, message, since, ...rest } = delivery;
  const types = { user: "prompt", assistant: "reply", summary: "summary" } as const;
  const events = message ? [{ type: types[message.role], text: message.text, at: Date.parse(message.at) }] : [];
  const at = since ?? events[0]?.at ?? Date.now();
  return {
    ...rest,
    session: { id: session, client: "claude-code" },
    event: "stop",
    at,
    events,
    commands: true,
    forked: since !== undefined,
  };
}
