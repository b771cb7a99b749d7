import type { MiddlewareHandler } from "hono";
import type { Call } from "../daemon/client.ts";
import type { Env } from "./env.ts";
import { Pacer } from "./pacer.ts";
import type { RateLimiter } from "./rate-limiter.ts";
import { RateLimited } from "./refusal.ts";
import { Shares } from "./shares.ts";

const REQUESTS_IN_HAND = 500;
/** So many characters count as one more request. Text that is sent in costs more, as it is embedded and indexed. */
const ONE_REQUEST = { input: 4000, result: 40_000 };
/** An operation that counts as this many requests holds the daemon's thread long enough for others to notice. */
const LARGE = 10;

/** Keeps one user from using up the server. It comes after the key is checked, and before the body is read. */
export function fairUse(limiter: RateLimiter): MiddlewareHandler<Env> {
  const shares = new Shares(REQUESTS_IN_HAND);
  const pacer = new Pacer();

  function metered({ call, user, keyHash }: Env["Variables"]): Call {
    return (name, input, caller) =>
      pacer.run(user, async (rest) => {
        limiter.refuseIf(limiter.tooEarly(keyHash, 0));
        const inputCost = costOf(input, ONE_REQUEST.input);
        limiter.charge(keyHash, inputCost);
        const result = await call(name, input, caller);
        const resultCost = costOf(result, ONE_REQUEST.result);
        limiter.charge(keyHash, resultCost);
        if (inputCost + resultCost >= LARGE) rest();
        return result;
      }) as never;
  }

  return (context, next) => {
    const giveBack = shares.take(context.var.user, context.var.keyHash);
    if (!giveBack)
      throw new RateLimited("This key has its share of the requests that the server can hold at once", 1000);
    const { incoming, outgoing } = context.env;
    const closed = incoming.socket.destroyed || new Promise((resolve) => outgoing.once("close", resolve));
    context.set("call", metered(context.var));
    const handled = next();
    // A reply that the client is slow to read is still in hand, and so is work that it no longer waits for.
    void Promise.allSettled([closed, handled]).then(giveBack);
    return handled;
  };
}

function costOf(value: unknown, characters: number): number {
  return Math.floor(JSON.stringify(value).length / characters);
}
