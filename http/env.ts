import type { HttpBindings } from "@hono/node-server";
import type { Context } from "hono";
import type { Call } from "../daemon/client.ts";

/** What a middleware has settled before a route runs. */
export interface Env {
  Bindings: HttpBindings;
  Variables: {
    /** Carries who is asking. Routes add nothing to that. */
    call: Call;
    /** The user whom the credentials name. */
    user: string;
    /** Tells the key from the same user's others. */
    keyHash: string;
    /** The one that the request names, else the server's. */
    timeZone: string;
  };
}

export type RequestContext = Context<Env>;
