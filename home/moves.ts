/** Where a repository's files were moved to, as its recent commits tell. */

const RENAMES = ["log", "--max-count=500", "--find-renames", "--name-status", "-z", "--format="];
/** A hook may be waiting. What git has listed by then is still good. */
const GIT_MS = 1000;

/** Each old path with its latest one. Empty where there is no git or no repository. */
export async function movesIn(root: string): Promise<Map<string, string>> {
  const { execFile } = await import("node:child_process");
  const log = await new Promise<string>((done) =>
    execFile("git", ["-C", root, ...RENAMES], { timeout: GIT_MS, maxBuffer: 1 << 24 }, (_, stdout) => done(stdout)),
  );
  const moves = new Map<string, string>();
  // Newest first, so the later moves of a file are known by the time that an earlier one is read.
  for (const [, from, to] of log.matchAll(/(?<=^|[\0\n])R\d{3}\0([^\0]+)\0([^\0]+)\0/g)) {
    if (!moves.has(from)) moves.set(from, moves.get(to) ?? to);
  }
  return moves;
}
