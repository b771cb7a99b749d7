import { existsSync, watch } from "node:fs";
import { createServer, type Server, type Socket } from "node:net";
import { describeError, MemoryError } from "../core/errors.ts";
import { lockHome } from "../home/lock.ts";
import { Notices } from "../home/notices.ts";
import { filesOf } from "../home/paths.ts";
import { readSettings, type Settings } from "../home/settings.ts";
import { type Models, openModels } from "../models/models.ts";
import { replaceFile } from "../platform/disk.ts";
import { releaseIfGrown } from "../platform/process.ts";
import { isNewer, VERSION } from "../platform/version.ts";
import { clearEndpoint, endpointOf } from "../rpc/endpoint.ts";
import { failureFile } from "../rpc/launch.ts";
import { encode, HEARTBEAT_MS, messageReader, type Reply, type Request } from "../rpc/protocol.ts";
import { refuseOtherStore } from "./handshake.ts";
import type { Service } from "./service.ts";

/** How long a daemon that could not open its store stays, to tell the client that started it why. */
const FAILED_LINGER_MS = 300;

/** Becomes the one process that has a home's store open, unless another is. */
export async function runDaemon(home: string): Promise<void> {
  process.umask(0o077);
  try {
    const settings = await readSettings({}, { ...process.env, MEMORY_HOME: home });
    const unlock = await lockHome(home);
    if (unlock) await new Daemon(settings, unlock).listen();
  } catch (error) {
    process.exitCode = 1;
    replaceFile(failureFile(home), JSON.stringify(describeError(error)));
  }
}

/** Listens first and opens the store meanwhile, so that clients wait on a connection and learn of any failure. */
class Daemon {
  readonly #settings: Settings;
  readonly #unlock: () => void;
  readonly #notices: Notices;
  readonly #endpoint: string;
  readonly #server: Server = createServer((socket) => this.#accept(socket));
  readonly #models: Promise<Models>;
  readonly #service: Promise<Service>;
  #isFirstRequest = true;
  readonly #working = new Map<Promise<void>, Socket>();
  #idle: ReturnType<typeof setTimeout> | undefined;
  #heartbeat: ReturnType<typeof setInterval> | undefined;
  /** False once it is known that this daemon can serve nobody, so that a client with other settings replaces it. */
  #usable = true;
  #leaving: Promise<void> | undefined;

  constructor(settings: Settings, unlock: () => void) {
    this.#settings = settings;
    this.#unlock = unlock;
    this.#notices = new Notices(settings.home);
    this.#endpoint = endpointOf(settings.home);
    const { home, backend, model_dir: modelDir } = settings;
    this.#models = openModels({ home, backend, modelDir, onNotice: (notice) => this.#notices.add(notice) });
    this.#service = this.#open();
    this.#service.then(
      (service) => {
        this.#usable = service.modelMatches;
      },
      (error: unknown) => {
        this.#usable = false;
        this.#notices.log(describeError(error).message);
        this.#rest();
      },
    );
  }

  async listen(): Promise<void> {
    clearEndpoint(this.#endpoint);
    await new Promise<void>((resolve, reject) => {
      this.#server.once("error", (error) => {
        const { home } = this.#settings;
        reject(
          new MemoryError(
            "storage",
            `Cannot listen in ${home}: ${error.message}. Set MEMORY_HOME to a folder on a local disk.`,
          ),
        );
        setImmediate(() => process.exit(1));
      });
      this.#server.listen(this.#endpoint, resolve);
    });
    for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, () => this.#quit());
    process.on("uncaughtException", (error) => {
      this.#notices.fault("go on", error);
      process.exit(2);
    });
    process.on("unhandledRejection", (error) => this.#notices.fault("finish some background work", error));
    this.#leaveWithHome();
    this.#rest();
  }

  /** The embedder loads on its own thread while this one loads the engine's code and opens the database. */
  async #open(): Promise<Service> {
    const models = await this.#models;
    const [{ Service }] = await Promise.all([import("./service.ts"), import("./operations.ts")]);
    return Service.open(this.#settings, { notices: this.#notices, models, onBreakdown: () => this.#quit() });
  }

  /** If a full recall started this daemon, the reranker too loads while the database opens. The recall reports any failure. */
  #anticipate({ operation, input }: Request): void {
    if (this.#isFirstRequest && operation === "recall" && !(input as { fast?: unknown } | null)?.fast) {
      this.#models.then(({ reranker }) => reranker.score("ready", ["ready"])).catch(() => {});
    }
    this.#isFirstRequest = false;
  }

  /** A home that was deleted has nothing left to own. */
  #leaveWithHome(): void {
    const { lock } = filesOf(this.#settings.home);
    try {
      watch(this.#settings.home, () => existsSync(lock) || process.exit(0)).on("error", () => {});
    } catch {
      // The system is out of watches. Idleness still ends this process.
    }
  }

  #accept(socket: Socket): void {
    const read = messageReader<Request>((request) =>
      request.operation === "stop" ? this.#stop(socket, request) : this.#serve(socket, request),
    );
    socket.on("error", () => socket.destroy());
    socket.on("data", (bytes: Buffer) => {
      try {
        read(bytes);
      } catch {
        socket.destroy();
      }
    });
  }

  #serve(socket: Socket, request: Request): void {
    const work = this.#answer(request)
      .catch((error: unknown): Reply => ({ error: describeError(error) }))
      .then((reply) => {
        const notices = request.notices && !reply.leaving && socket.writable ? this.#notices.take() : [];
        send(socket, { id: request.id, ...reply, ...(notices.length > 0 && { notices }) });
        if (reply.leaving) this.#quit();
        this.#working.delete(work);
        // A long import leaves no lull in which to collect.
        if (request.operation === "import") releaseIfGrown();
        this.#rest();
      });
    this.#working.set(work, socket);
    clearTimeout(this.#idle);
    this.#heartbeat ??= setInterval(() => {
      for (const waiting of new Set(this.#working.values())) send(waiting, {});
    }, HEARTBEAT_MS);
  }

  async #answer(request: Request): Promise<Reply> {
    if (this.#leaving || isNewer(request.version, VERSION)) return { leaving: true };
    try {
      refuseOtherStore(this.#settings, request.store);
    } catch (error) {
      if (this.#usable) throw error;
      return { leaving: true };
    }
    this.#anticipate(request);
    const service = await this.#service.catch((error: unknown) => {
      this.#quit();
      throw error;
    });
    try {
      return {
        result: await (await import("./operations.ts")).dispatch(
          service,
          request.operation,
          request.input,
          request.caller,
        ),
      };
    } catch (error) {
      // The database broke down under this request, and the next daemon may well serve it.
      if (this.#leaving && describeError(error).code === "unavailable") return { leaving: true };
      throw error;
    }
  }

  #stop(socket: Socket, { id }: Request): void {
    const heartbeat = setInterval(() => send(socket, {}), HEARTBEAT_MS);
    // A person who stops it after a purge expects the text to be gone. Others are served until then.
    const erased = this.#service.then((service) => service.erasure.finished()).catch(() => {});
    void erased
      .then(() => this.#leave())
      .then(() => {
        clearInterval(heartbeat);
        send(socket, { id, result: { pid: process.pid } });
        this.#exit();
      });
  }

  /** With nothing to do, no timer runs but the one that ends the process. */
  #rest(): void {
    if (this.#working.size > 0) return;
    clearInterval(this.#heartbeat);
    this.#heartbeat = undefined;
    clearTimeout(this.#idle);
    const wait = this.#usable ? Math.min(this.#settings.idle_seconds * 1000, 2 ** 31 - 1) : 0;
    const leaveIfIdle = async (): Promise<void> => {
      const service = await this.#service.catch(() => undefined);
      if (this.#working.size > 0 || service?.busy) this.#rest();
      else this.#quit();
    };
    this.#idle = setTimeout(leaveIfIdle, Math.max(wait, FAILED_LINGER_MS));
  }

  /** Stops listening, lets the work in hand end, and closes the store with its snapshots complete. */
  #leave(): Promise<void> {
    this.#leaving ??= (async () => {
      this.#server.close();
      clearEndpoint(this.#endpoint);
      const service = await this.#service.catch(() => undefined);
      while (this.#working.size > 0) await Promise.all(this.#working.keys());
      await service?.close().catch((error: unknown) => this.#notices.fault("close the store", error));
      this.#unlock();
    })();
    return this.#leaving;
  }

  #quit(): void {
    void this.#leave().then(this.#exit);
  }

  /** After a turn of the loop, in which the last replies leave. */
  readonly #exit = (): void => void setTimeout(() => process.exit(0), 1);
}

function send(socket: Socket, reply: Reply): void {
  if (socket.writable) socket.write(encode(reply));
}
