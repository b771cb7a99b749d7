import { MemoryError } from "../core/errors.ts";
import { variableOf } from "../home/settings.ts";
import { STORE_SETTINGS, type StoreChoice } from "../rpc/protocol.ts";

/** The first window to open must not decide for the rest: a client that wants another store is told so by name. */
export function refuseOtherStore(running: StoreChoice, wanted: StoreChoice): void {
  for (const key of STORE_SETTINGS) {
    if (wanted[key] === running[key] || (key === "backend" && wanted.backend === "auto")) continue;
    const wayOut =
      key === "model_dir" ? "`memory reindex` to move the store to this model" : "`memory stop` and try again";
    throw new MemoryError(
      "mismatch",
      `The store is open with ${variableOf(key)} ${shown(running[key])}, but this command has it ${shown(wanted[key])}. ` +
        `Give every window the same setting, or run ${wayOut}.`,
    );
  }
}

function shown(value: string | undefined): string {
  return value === undefined ? "unset" : `set to ${value.replace(/\/\/.*@/, "//…@").replace(/\?.*/, "")}`;
}
