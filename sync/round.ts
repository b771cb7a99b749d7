import type { Context } from "../core/operation.ts";
import type { SyncFolder } from "./folder.ts";
import type { Ledger } from "./ledger.ts";
import type { Membership } from "./membership.ts";

/** What one exchange with the folder works with. */
export interface Round {
  /** The keeper's, in the person's own space. */
  context: Context;
  membership: Membership;
  folder: SyncFolder;
  ledger: Ledger;
  /** A person asked for it, so nothing is put off. */
  thorough: boolean;
  signal: AbortSignal;
}
