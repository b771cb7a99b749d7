import { dayOf } from "../dates.ts";

/** What may make a memory stale. Times are ISO 8601. */
export interface Marked {
  readonly outdated_by?: number | null;
  readonly outdated_since?: string;
  /** For an assistant's message: the start of the person's answer that turned it down. */
  readonly rejection?: { readonly id: number; readonly content: string };
  readonly expires_at?: string | null;
  readonly missing_paths?: readonly string[];
  readonly moved_paths?: Readonly<Record<string, string>>;
}

const NAMED_PATHS = 3;

/** How every way out says so: "probably outdated by #12 of 2026-05-08", "until 2026-06-01", "src/auth.ts is gone". */
export function marksOf(memory: Marked, timeZone: string): string[] {
  const { outdated_by, outdated_since, rejection, expires_at, missing_paths = [], moved_paths = {} } = memory;
  return [
    ...(outdated_by && outdated_since
      ? [`probably outdated by #${outdated_by} of ${dayOf(outdated_since, timeZone)}`]
      : []),
    ...(rejection ? [`answered in #${rejection.id} with "${rejection.content}"`] : []),
    ...(expires_at ? [`until ${dayOf(expires_at, timeZone)}`] : []),
    ...missing_paths
      .slice(0, NAMED_PATHS)
      .map((path) => `${path} is gone${Object.hasOwn(moved_paths, path) ? ` and is now ${moved_paths[path]}` : ""}`),
  ];
}
