import { connect, type Socket } from "node:net";
import { MemoryError } from "../core/errors.ts";
import { filesOf } from "./home.ts";
import type { Settings } from "./settings.ts";

const POLL_MS = 5;
/** Between starts, while an owner that is leaving still holds the lock. */
const RESTART_MS = 200;
/** Long enough for a leaving owner to write out a large store's snapshot. */
const PATIENCE_MS = 120_000;

export function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Undefined if nobody listens. */
export function tryConnect(endpoint: string): Promise<Socket | undefined> {
  return new Promise((resolve) => {
    const socket = connect(endpoint, () => resolve(socket));
    socket.on("error", () => resolve(undefined));
  });
}

/** Connects to the home's owner, starting one if there is none. Many may do so at once: the lock picks one. */
export async function connectOrStart(home: string, endpoint: string, settings: Settings): Promise<Socket> {
  const deadline = Date.now() + PATIENCE_MS;
  let nextStart = 0;
  let failure: unknown;
  while (Date.now() < deadline) {
    const socket = await tryConnect(endpoint);
    if (socket) return socket;
    if (failure) throw failure;
    if (Date.now() >= nextStart) {
      nextStart = Infinity;
      const { launchOwner } = await import("./launch.ts");
      launchOwner(home, settings).then(
        () => {
          nextStart = Date.now() + RESTART_MS;
        },
        (error: unknown) => {
          failure = error;
        },
      );
    }
    await pause(POLL_MS);
  }
  throw await notAnswering(home);
}

export async function notAnswering(home: string): Promise<MemoryError> {
  const { readJson } = await import("../platform/disk.ts");
  const { holder, log } = filesOf(home);
  const pid = readJson<{ pid: number }>(holder)?.pid;
  const who = pid === undefined ? `The owner of ${home}` : `The owner of ${home} (process ${pid})`;
  return new MemoryError(
    "unavailable",
    `${who} does not answer. If it is suspended, resume or end it; ${log} may say more.`,
  );
}
