import * as z from "zod";
import { requireKeeper } from "../access/actor.ts";
import { FORGETTING, sweep } from "../forgetting/sweep.ts";
import { type MemoryView, viewOf } from "../model/view.ts";
import { operation } from "../operation.ts";

export interface Maintained {
  faded: number;
  deleted: number;
  /** Weak memories that a strong neighbour kept in view. */
  anchored: number;
  dry_run: boolean;
  memories: MemoryView[];
}

/** The daily sweep, now. */
export const maintain = operation({
  action: "sweep",
  input: z.object({ forgetting: z.enum(FORGETTING).default("fade"), dry_run: z.boolean().default(false) }),
  async run(context, { forgetting, dry_run }): Promise<Maintained> {
    requireKeeper(context.actor, "sweep");
    const { weak, anchored } = await sweep(context, forgetting, dry_run);
    return {
      faded: forgetting === "fade" ? weak.length : 0,
      deleted: forgetting === "delete" ? weak.length : 0,
      anchored,
      dry_run,
      memories: weak.map((memory) => viewOf(memory, context.now)),
    };
  },
});
