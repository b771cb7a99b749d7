import type { EdgeKind } from "../../core/model/edge.ts";

export const LINK_MEANINGS: Record<EdgeKind, string> = {
  similar: "similar",
  entity: "same subject",
  thread: "same conversation",
  stated: "linked at source",
  conflict: "may contradict",
};
