import { randomBytes } from "node:crypto";
import { sha256 } from "../../core/hashes.ts";

/**
 * Lets one browser in. The token is printed, and so is good for one exchange only. The session that it buys travels in
 * a header and never in a cookie, which a browser would also send to every other port of this machine.
 */
export class Admission {
  readonly token: string = secret();
  #sessionHash: string | undefined;

  /** The session, if `token` is the right one and has not been used. */
  exchange(token: string): string | undefined {
    if (this.#sessionHash !== undefined || sha256(token) !== sha256(this.token)) return undefined;
    const session = secret();
    this.#sessionHash = sha256(session);
    return session;
  }

  admits(session: string): boolean {
    return sha256(session) === this.#sessionHash;
  }
}

function secret(): string {
  return randomBytes(32).toString("base64url");
}
