import * as z from "zod";
import { requireKeeper } from "../access/actor.ts";
import type { TransferRecord } from "../model/records.ts";
import { operation } from "../operation.ts";
import { mergeRecords } from "../transfer/import-records.ts";
import type { Imported } from "../transfer/outcome.ts";

/** Merges one batch of records. A bad record is reported and the rest go in. Sending a batch twice adds nothing. */
export const importRecords = operation({
  action: "import",
  input: z.object({
    records: z.array(z.custom<TransferRecord>()),
    /** The person confirmed that the records are their own, so approvals, keys, authorship and purges are taken. */
    trust: z.boolean().default(false),
    /** Reply once words find the memories. Their meaning follows. */
    background: z.boolean().default(false),
    dry_run: z.boolean().default(false),
  }),
  async run(context, { records, ...options }): Promise<Imported> {
    if (options.trust) requireKeeper(context.actor, "import with --trust");
    return mergeRecords(context, records, options);
  },
});
