import type { ZodType } from "zod";
import { MemoryError } from "../core/errors.ts";
import type { Caller } from "../core/model/caller.ts";
import type { InputOf, ResultOf } from "../core/operation.ts";
import { prepareHome } from "../home/paths.ts";
import type { Settings } from "../home/settings.ts";
import { VERSION } from "../platform/version.ts";
import { Connection, keepsStopping, MOST_DEATHS, type Place, pause } from "./connection.ts";
import { endpointOf } from "./endpoint.ts";
import type { Reply, Request } from "./protocol.ts";

/** Operations by name, as far as a client needs to know them. */
type Declarations = Record<string, { input: ZodType; run: (...args: never[]) => unknown }>;

/** How every way in reaches the operations. `caller` overrides fields of the one that the function was made with. */
export type CallOf<Operations extends Declarations> = <Name extends keyof Operations & string>(
  name: Name,
  input: InputOf<Operations[Name]>,
  caller?: Partial<Caller>,
) => Promise<ResultOf<Operations[Name]>>;

/** A connection to the home's daemon. It starts one when there is none, and sends again what a lost one did not answer. */
export class RpcClient<Operations extends Declarations> {
  readonly #settings: Settings;
  readonly #caller: Caller;
  readonly #onNotice: ((notice: string) => void) | undefined;
  readonly #id = crypto.randomUUID();
  #place: Place | undefined;
  #connection: Promise<Connection> | undefined;
  #requests = 0;

  /** Touches nothing until the first call. With `onNotice`, this client takes the daemon's notices and must show them. */
  constructor(settings: Settings, caller: Caller, onNotice?: (notice: string) => void) {
    this.#settings = settings;
    this.#caller = caller;
    this.#onNotice = onNotice;
  }

  readonly call: CallOf<Operations> = async (name, input, caller) => {
    const request = this.#request(name, input, caller);
    for (let deaths = 0; deaths < MOST_DEATHS; ) {
      const reply = await (await this.#connected()).exchange(request);
      if (reply && !reply.leaving) return this.#resultOf<never>(reply);
      if (!reply) deaths++;
      await pause(20);
    }
    throw keepsStopping(this.#settings.home);
  };

  /** Ends the running daemon, and waits until it has let go of the store. Undefined if there was none. */
  async stop(): Promise<{ pid: number } | undefined> {
    const connection = await Connection.open(this.#located());
    const reply = await connection?.exchange(this.#request("stop", {}));
    await connection?.closed();
    return reply && this.#resultOf(reply);
  }

  async close(): Promise<void> {
    (await this.#connection?.catch(() => undefined))?.close();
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

  #located(): Place {
    const home = prepareHome(this.#settings.home);
    if (this.#place?.home !== home) this.#place = { home, endpoint: endpointOf(home) };
    return this.#place;
  }

  /** Calls that are made together share one attempt, and keep their order. */
  #connected(): Promise<Connection> {
    const reconnect = (): Promise<Connection> => Connection.openOrStart(this.#located(), this.#settings);
    this.#connection =
      this.#connection?.then((known) => (known.isOpen ? known : reconnect()), reconnect) ?? reconnect();
    return this.#connection;
  }
}
