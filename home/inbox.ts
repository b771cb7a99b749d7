import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Message } from "../core/capture/message.ts";
import type { Caller } from "../core/model/caller.ts";
import { replaceFile } from "../platform/disk.ts";

/** Work that a hook leaves for the daemon. It holds no key, and its text is already scrubbed. */
export interface Delivery {
  readonly caller: Pick<Caller, "user" | "project" | "time_zone" | "now">;
  readonly session: string;
  /** When the hook ran. */
  readonly at?: number;
  readonly message?: Message;
  /** A transcript to read on in. */
  readonly transcript?: string;
  /** What the transcript has from before this time is not to be captured: a fork copied it. */
  readonly since?: number;
  /** Capture is off for this session. */
  readonly closed?: boolean;
  /** Also look for what other sessions of the project left uncaptured. */
  readonly catchUp?: boolean;
}

export const DELIVERY_ENDING = ".json";

export function inboxOf(home: string): string {
  return join(home, "inbox");
}

/** A file outlasts a cold or dead daemon, which finds it on its next start. Names sort by time. */
export function deliverTo(home: string, delivery: Delivery): void {
  const path = join(inboxOf(home), `${Date.now()}-${process.pid}`);
  mkdirSync(inboxOf(home), { recursive: true, mode: 0o700 });
  replaceFile(path + DELIVERY_ENDING, JSON.stringify(delivery), { flush: false });
}
