import type { MiddlewareHandler } from "hono";
import * as z from "zod";
import { describeError, MemoryError } from "../core/errors.ts";
import { sha256 } from "../core/hashes.ts";
import type { Caller } from "../core/model/caller.ts";
import { label } from "../core/model/schemas.ts";
import { validate } from "../core/validation.ts";
import type { Call } from "../daemon/client.ts";
import { localTimeZone } from "../platform/process.ts";
import type { Env, RequestContext } from "./env.ts";
import type { RateLimiter } from "./rate-limiter.ts";
import { refuse } from "./refusal.ts";

/** All that a request may say about itself, in its query string. None of it can add to the key's rights. */
export const circumstances = z.object({
  team: label.optional().describe("Act in this team's space instead of the user's own."),
  project: label.optional().describe("The current project. Without one, writes are global and reads span all."),
  alias: label.optional().describe("What identifies the project whatever its name, such as remote:host/owner/name."),
  agent: label.optional().describe("With a person's key: act for this agent, with no more than an agent's rights."),
  time_zone: label.optional().describe("An IANA name, for reading and showing dates. The default is the server's."),
});

/** Lets in only a key that works, within its rate, and gives the routes a `call` that acts as its holder. */
export function requireKey(call: Call, limiter: RateLimiter, log: (line: string) => void): MiddlewareHandler<Env> {
  // Requests that come together share one check, since it is made before anybody is known to take turns.
  const checks = new Map<string, Promise<{ user_id: string }>>();
  const serverZone = localTimeZone();
  return async (context, next) => {
    const api_key = /^Bearer +(\S+)$/i.exec(context.req.header("Authorization") ?? "")?.[1];
    if (api_key === undefined) {
      return refuse(context, "unauthorized", "This request has no key. Send one as `Authorization: Bearer KEY`.");
    }
    const keyHash = sha256(api_key);
    limiter.refuseIf(limiter.take(keyHash));
    const check =
      checks.get(keyHash) ?? call("whoami", {}, { channel: "http", api_key }).finally(() => checks.delete(keyHash));
    checks.set(keyHash, check);
    const { user_id } = await check.catch((error: unknown) => {
      const { code, message } = describeError(error);
      if (code === "unauthorized") throw error;
      // The cause names the server's folders and hosts, and this caller is not known yet.
      log(message);
      throw new MemoryError("unavailable", "The store cannot be reached. Try again, or see the server's log.");
    });
    context.set("user", user_id);
    context.set("keyHash", keyHash);
    context.set("timeZone", context.req.query("time_zone") ?? serverZone);
    context.set("call", callAs(call, context, api_key));
    return next();
  };
}

function callAs(call: Call, context: RequestContext, bearer: string): Call {
  const { team, project, alias, agent, time_zone } = validate(circumstances, context.req.query());
  const idempotencyKey = context.req.header("Idempotency-Key");
  return (name, input, asked = {}) => {
    const caller: Partial<Caller> = {
      channel: "http",
      api_key: asked.api_key ?? bearer,
      agent: agent ?? asked.agent,
      team,
      project: project === undefined ? undefined : { name: project, aliases: alias === undefined ? [] : [alias] },
      ...(time_zone && { time_zone }),
    };
    // The first reply is given only to the same key asking the same thing.
    if (idempotencyKey) caller.request_id = sha256(JSON.stringify([idempotencyKey, caller, name, input]));
    return call(name, input, caller);
  };
}
