import type { Socket } from "node:net";
import type { Caller } from "../core/caller.ts";
import { MemoryError } from "../core/errors.ts";
import type { InputOf, ResultOf } from "../core/operation.ts";
import { endpointOf } from "../platform/endpoint.ts";
import { connectOrStart, notAnswering, pause, tryConnect } from "./connect.ts";
import { filesOf, prepareHome } from "./home.ts";
import type { OwnerOperations } from "./operations.ts";
import { onMessage, type Reply, type Request, send } from "./protocol.ts";
import type { Settings } from "./settings.ts";
import { VERSION } from "./version.ts";

/** An owner sends heartbeats while it works, so this much silence means that it is stuck or suspended. */
const SILENCE_MS = 30_000;
/** A request that ends this many owners in a row is not sent to another. */
const MOST_DEATHS = 5;

export type OperationName = keyof OwnerOperations;

/** How every way in reaches the operations. `caller` overrides fields of the one that the function was made with. */
export type Call = <Name extends OperationName>(
  name: Name,
  input: InputOf<OwnerOperations[Name]>,
  caller?: Partial<Caller>,
) => Promise<ResultOf<OwnerOperations[Name]>>;

/** Undefined when the connection ended first. */
type Settle = (reply: Reply | undefined) => void;

/** A connection to the home's owner. It starts one when there is none, and sends again what a lost one did not answer. */
export class OwnerClient {
  readonly #settings: Settings;
  readonly #caller: Caller;
  readonly #onNotice: ((notice: string) => void) | undefined;
  readonly #id = crypto.randomUUID();
  readonly #waiting = new Map<number, Settle>();
  #place: { home: string; endpoint: string } | undefined;
  #socket: Promise<Socket> | undefined;
  #silence: ReturnType<typeof setTimeout> | undefined;
  #requests = 0;

  /** Touches nothing until the first call. With `onNotice`, this client takes the owner's notices and must show them. */
  constructor(settings: Settings, caller: Caller, onNotice?: (notice: string) => void) {
    this.#settings = settings;
    this.#caller = caller;
    this.#onNotice = onNotice;
  }

  readonly call: Call = async (name, input, caller) => {
    const request = this.#request(name, input, caller);
    for (let deaths = 0; deaths < MOST_DEATHS; ) {
      const reply = await this.#exchange(await this.#connected(), request);
      if (reply && !reply.leaving) return this.#resultOf(reply);
      if (!reply) deaths++;
      await pause(20);
    }
    const { log } = filesOf(this.#settings.home);
    throw new MemoryError(
      "unavailable",
      `The owner keeps stopping before it answers. See ${log}, and run \`memory doctor\`.`,
    );
  };

  /** Ends the running owner, and waits until it has let go of the store. Undefined if there was none. */
  async stop(): Promise<{ pid: number } | undefined> {
    const socket = await tryConnect(this.#located().endpoint);
    if (!socket) return undefined;
    const closed = new Promise((resolve) => socket.once("close", resolve));
    const reply = await this.#exchange(this.#attach(socket), this.#request("stop", {}));
    socket.ref();
    await closed;
    return reply?.result as { pid: number } | undefined;
  }

  async close(): Promise<void> {
    (await this.#socket?.catch(() => undefined))?.destroy();
  }

  #request(operation: string, input: unknown, caller?: Partial<Caller>): Request {
    const { database_url, neo4j_uri, model_dir, backend } = this.#settings;
    const id = ++this.#requests;
    return {
      id,
      version: VERSION,
      store: { database_url, neo4j_uri, model_dir, backend },
      operation,
      input,
      caller: { ...this.#caller, client_id: this.#id, request_id: `${this.#id}:${id}`, ...caller },
      notices: this.#onNotice !== undefined,
    };
  }

  #resultOf<Result>({ result, error, notices = [] }: Reply): Result {
    for (const notice of notices) this.#onNotice?.(notice);
    if (error) throw new MemoryError(error.code, error.message);
    return result as Result;
  }

  #located(): { home: string; endpoint: string } {
    const home = prepareHome(this.#settings.home);
    if (this.#place?.home !== home) this.#place = { home, endpoint: endpointOf(home) };
    return this.#place;
  }

  #connected(): Promise<Socket> {
    if (!this.#socket) {
      const { home, endpoint } = this.#located();
      this.#socket = connectOrStart(home, endpoint, this.#settings).then((socket) => this.#attach(socket));
      this.#socket.catch(() => {
        this.#socket = undefined;
      });
    }
    return this.#socket;
  }

  #attach(socket: Socket): Socket {
    onMessage<Reply>(socket, (reply) => {
      if (reply.id !== undefined) this.#waiting.get(reply.id)?.(reply);
      this.#listen(socket);
    });
    socket.once("close", () => {
      this.#socket = undefined;
      this.#settleAll(undefined);
      this.#listen(socket);
    });
    return socket;
  }

  #exchange(socket: Socket, request: Request): Promise<Reply | undefined> {
    if (socket.destroyed) return Promise.resolve(undefined);
    return new Promise((resolve) => {
      this.#waiting.set(request.id, (reply) => {
        this.#waiting.delete(request.id);
        resolve(reply);
      });
      send(socket, request);
      if (this.#waiting.size === 1) this.#listen(socket);
    });
  }

  /** Times the owner's silence while replies are due. With none due, the connection does not keep this process alive. */
  #listen(socket: Socket): void {
    clearTimeout(this.#silence);
    if (this.#waiting.size === 0) return void socket.unref();
    socket.ref();
    this.#silence = setTimeout(async () => {
      const { code, message } = await notAnswering(this.#settings.home);
      this.#settleAll({ error: { code, message } });
      socket.destroy();
    }, SILENCE_MS);
  }

  #settleAll(reply: Reply | undefined): void {
    for (const settle of [...this.#waiting.values()]) settle(reply);
  }
}
