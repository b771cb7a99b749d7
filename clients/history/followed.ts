/** The histories that a session's start catches up from. Only `memory setup`, or an import of one, puts one here. */
import { join } from "node:path";
import { prepareHome } from "../../home/paths.ts";
import { readJson, replaceFile } from "../../platform/disk.ts";

export interface Followed {
  readonly client: string;
  readonly user: string;
  /** The daemon has none of the variables that move a client's folder. Without it, each project's own is meant. */
  readonly place?: string;
  /** What was said before this time is left to an import. */
  readonly since: number;
}

const FILE = "catch-up.json";

export function followedIn(home: string): Followed[] {
  const followed = readJson<Followed[]>(join(home, FILE));
  return Array.isArray(followed) ? followed : [];
}

export function isSameHistory(a: Omit<Followed, "since">, b: Omit<Followed, "since">): boolean {
  return a.client === b.client && a.user === b.user && a.place === b.place;
}

/** One that is followed already keeps the earlier of the two times. */
export function follow(home: string, added: readonly Followed[]): void {
  const all = [...followedIn(home), ...added].sort((a, b) => a.since - b.since);
  save(
    home,
    all.filter((each, at) => all.findIndex((other) => isSameHistory(each, other)) === at),
  );
}

export function unfollow(home: string, isMeant: (followed: Followed) => boolean): void {
  save(
    home,
    followedIn(home).filter((each) => !isMeant(each)),
  );
}

function save(home: string, followed: readonly Followed[]): void {
  const text = (list: readonly Followed[]): string => `${JSON.stringify(list, null, 2)}\n`;
  if (text(followed) !== text(followedIn(home))) replaceFile(join(prepareHome(home), FILE), text(followed));
}
