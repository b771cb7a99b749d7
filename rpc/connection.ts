import { MemoryError } from "../core/errors.ts";
import { filesOf } from "../home/paths.ts";
import type { Settings } from "../home/settings.ts";
import { type Link, openLink } from "../platform/link.ts";
import { encode, messageReader, type Reply, type Request } from "./protocol.ts";

/** A daemon sends heartbeats while it works, so this much silence means that it is stuck or suspended. */
const SILENCE_MS = 30_000;
const POLL_MS = 5;
/** Between starts, while a daemon that is leaving still holds the lock. */
const RESTART_MS = 200;
/** Long enough for a leaving daemon to write out a large store's snapshot. */
const PATIENCE_MS = 120_000;

/** After this many daemons in a row have died on it, a request is not sent to another. */
export const MOST_DEATHS = 5;

export interface Place {
  home: string;
  endpoint: string;
}

export function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** One connection to one daemon. With no reply due, it does not keep this process alive. */
export class Connection {
  readonly #home: string;
  readonly #waiting = new Map<number, (reply: Reply | undefined) => void>();
  readonly #closing = Promise.withResolvers<void>();
  #link: Link | undefined;
  #silence: ReturnType<typeof setTimeout> | undefined;

  private constructor(home: string) {
    this.#home = home;
  }

  /** Undefined if no daemon listens. */
  static async open({ home, endpoint }: Place): Promise<Connection | undefined> {
    const connection = new Connection(home);
    const data = messageReader<Reply>((reply) => connection.#received(reply));
    connection.#link = await openLink(endpoint, { data, close: () => connection.#ended(undefined) });
    return connection.#link && connection;
  }

  /** Starts a daemon if there is none. Many may do so at once: the lock picks one. */
  static async openOrStart(place: Place, settings: Settings): Promise<Connection> {
    const deadline = Date.now() + PATIENCE_MS;
    let nextStart = 0;
    let deaths = 0;
    let failure: unknown;
    while (Date.now() < deadline) {
      const connection = await Connection.open(place);
      if (connection) return connection;
      if (failure) throw failure;
      if (Date.now() >= nextStart) {
        nextStart = Infinity;
        const { launchDaemon } = await import("./launch.ts");
        launchDaemon(place.home, settings).then(
          (end) => {
            nextStart = Date.now() + RESTART_MS;
            if (end === "died" && ++deaths === MOST_DEATHS) failure = keepsStopping(place.home);
          },
          (error: unknown) => {
            failure = error;
          },
        );
      }
      await pause(POLL_MS);
    }
    throw await notAnswering(place.home);
  }

  get isOpen(): boolean {
    return this.#link !== undefined;
  }

  /** Undefined when the connection ends first. */
  exchange(request: Request): Promise<Reply | undefined> {
    if (!this.#link) return Promise.resolve(undefined);
    this.#link.write(encode(request));
    const reply = new Promise<Reply | undefined>((resolve) => this.#waiting.set(request.id, resolve));
    if (this.#waiting.size === 1) this.#timeSilence();
    return reply;
  }

  /** Resolves when the daemon has closed its end. */
  closed(): Promise<void> {
    this.#link?.hold(true);
    return this.#closing.promise;
  }

  close(): void {
    this.#ended(undefined);
  }

  #received(reply: Reply): void {
    if (reply.id !== undefined) {
      this.#waiting.get(reply.id)?.(reply);
      this.#waiting.delete(reply.id);
    }
    this.#timeSilence();
  }

  #timeSilence(): void {
    clearTimeout(this.#silence);
    this.#link?.hold(this.#waiting.size > 0);
    if (this.#waiting.size === 0) return;
    this.#silence = setTimeout(async () => {
      const { code, message } = await notAnswering(this.#home);
      this.#ended({ error: { code, message } });
    }, SILENCE_MS);
  }

  #ended(reply: Reply | undefined): void {
    const link = this.#link;
    this.#link = undefined;
    for (const settle of this.#waiting.values()) settle(reply);
    this.#waiting.clear();
    clearTimeout(this.#silence);
    link?.close();
    this.#closing.resolve();
  }
}

export function keepsStopping(home: string): MemoryError {
  return new MemoryError(
    "unavailable",
    `The daemon keeps stopping before it answers. See ${filesOf(home).log}, and try MEMORY_BACKEND=wasm.`,
  );
}

async function notAnswering(home: string): Promise<MemoryError> {
  const { readJson } = await import("../platform/disk.ts");
  const { holder, log } = filesOf(home);
  const pid = readJson<{ pid: number }>(holder)?.pid;
  const who = pid === undefined ? `The daemon of ${home}` : `The daemon of ${home} (process ${pid})`;
  return new MemoryError(
    "unavailable",
    `${who} does not answer. If it is suspended, resume or end it; ${log} may say more.`,
  );
}
