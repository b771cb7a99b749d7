import { dayOf } from "../dates.ts";

/** How every way out says that a memory is outdated: "probably outdated by #12 of 2026-05-08". */
export function markOf(
  { outdated_by, outdated_since }: { outdated_by?: number | null; outdated_since?: string },
  timeZone: string,
): string | undefined {
  if (!outdated_by || !outdated_since) return undefined;
  return `probably outdated by #${outdated_by} of ${dayOf(outdated_since, timeZone)}`;
}
