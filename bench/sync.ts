/** Sync between real homes: through three carriers, its cost in a large store, and the folder's size after much use. */
import { parseArgs } from "node:util";
import { isolateNetwork } from "./clients/sandbox.ts";
import { meetThroughCarriers } from "./sync/carriers.ts";
import { costOfOneChange, sizeAfterManySyncs } from "./sync/costs.ts";

export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({
    args,
    options: {
      only: { type: "string", default: "carriers,cost,size" },
      size: { type: "string", default: "100000" },
      syncs: { type: "string", default: "10000" },
    },
  });
  isolateNetwork();
  if (values.only.includes("carriers")) await meetThroughCarriers();
  if (values.only.includes("cost")) await costOfOneChange(Number(values.size));
  if (values.only.includes("size")) await sizeAfterManySyncs(Number(values.syncs));
}
