import type { Status } from "../../daemon/status.ts";
import { call } from "../api.ts";

const POLL_MS = 2000;

const listeners: ((status: Status) => void)[] = [];
let timer: ReturnType<typeof setTimeout> | undefined;

export function onStatus(listener: (status: Status) => void): void {
  listeners.push(listener);
}

/** Asks for the status, and goes on asking only while work is under way, so that an idle daemon can leave. */
export async function refreshStatus(): Promise<Status> {
  const status = await call("status", {});
  for (const listener of listeners) listener(status);
  clearTimeout(timer);
  // Whoever next asks for something is told that the dashboard has stopped.
  if (workOf(status) && !document.hidden) timer = setTimeout(() => refreshStatus().catch(() => {}), POLL_MS);
  return status;
}

/** A word for what is going on in the background, if anything is. */
export function workOf({ unembedded, erasing, capturing, sync }: Status): string | undefined {
  if (erasing) return "clearing";
  if (sync?.syncing) return "syncing";
  if (unembedded > 0) return "embedding";
  return capturing ? "reading" : undefined;
}
