import { LIMITS } from "../../model/limits.ts";
import { DIGEST_REF, INITIAL, isCurrent, isDigest, type Memory } from "../../model/memory.ts";
import type { RecordOf } from "../../model/records.ts";
import type { Draft } from "../../space/draft.ts";
import type { Task } from "../events.ts";
import { linesOf } from "./digest-lines.ts";
import { digestOf, type Work } from "./digest-text.ts";

export type Session = Pick<Memory, "project" | "thread">;
export type News = Pick<RecordOf<"session">, "at" | "branch" | "files" | "commits" | "tasks">;

/** Set by the migration from format 1, and by the import of a snapshot of it. */
export const UNDIGESTED_BOOKMARK = "undigested";

/** A hook and a transcript give one message slightly different times. */
const CLOCK_SLACK_MS = 5000;

/** When a digest's session was last active. */
export function lastActive({ stamps, created_at }: Memory): number {
  return stamps.text ?? created_at;
}

/** Makes a session's digest under `uid`, or brings it up to date. One that somebody has rewritten is theirs, and stays. */
export function refreshDigest(
  draft: Draft,
  session: Session,
  news: News,
  uid: string,
  now: number,
): Memory | undefined {
  const members = draft.loaded.index.threads.membersOf(session);
  const digest = members.find(isDigest);
  if (digest) return rewrite(draft, digest, members, news);
  const said = saidIn(members).filter(isCurrent);
  const { lookup, catalog } = draft.loaded;
  if (said.length === 0 || catalog.tombstones.has(uid) || lookup.byUid(uid)) return undefined;
  const [{ user_id, agent_id, client, created_at }] = said;
  const work = workOf(undefined, news);
  const active = Math.max(news.at, created_at);
  return draft.add(
    {
      ...INITIAL,
      ...session,
      ...{ uid, user_id, agent_id, client, created_at, kind: "recap", origin: "captured", ref: DIGEST_REF },
      content: digestOf(said, work),
      visibility: said.some(({ visibility }) => visibility === "private") ? "private" : "shared",
      scripted: said.every(({ scripted }) => scripted),
      branch: work.branch,
      context_paths: work.files,
      updated_at: active,
      stamps: { text: active },
      last_accessed_at: now,
    },
    [],
  );
}

/** Part of every commit: a digest quotes no message that has been withdrawn, edited or destroyed. */
export function requoteDigests(draft: Draft): void {
  const sessions = new Map(draft.requoted.splice(0).map((memory) => [`${memory.project} ${memory.thread}`, memory]));
  for (const session of sessions.values()) {
    const members = draft.loaded.index.threads.membersOf(session);
    const digest = members.find(isDigest);
    if (digest && saidIn(members).length === 0)
      draft.remove(digest.id, { uid: digest.uid, digests: [], purged_at: digest.updated_at });
    else if (digest) rewrite(draft, digest, members, { at: 0, files: [], commits: [], tasks: [] });
  }
}

function saidIn(members: readonly Memory[]): Memory[] {
  return members.filter((memory) => memory.kind === "episode" || (memory.kind === "recap" && !isDigest(memory)));
}

function rewrite(draft: Draft, digest: Memory, members: readonly Memory[], news: News): Memory {
  if (digest.origin !== "captured") return digest;
  // A session that was forgotten whole keeps its words, so that a person can tell which to restore.
  const said = saidIn(members).filter(
    (memory) => isCurrent(memory) || (!isCurrent(digest) && memory.state === "forgotten"),
  );
  // An old stretch that is read again must not reopen tasks or go back to another branch.
  const isLatest = said.every(
    ({ created_at, speaker }) => speaker !== "user" || created_at <= news.at + CLOCK_SLACK_MS,
  );
  const work = workOf(digest, isLatest ? news : { ...news, branch: null, tasks: [], commits: [] });
  const content = digestOf(said, work);
  const isSameText = content === digest.content;
  if (isSameText && work.files.length === digest.context_paths.length) return digest;
  const stamp = Math.max(news.at, lastActive(digest) + 1);
  return draft.put(
    {
      ...digest,
      content,
      branch: work.branch,
      context_paths: work.files,
      scripted: digest.scripted && said.every(({ scripted }) => scripted),
      updated_at: Math.max(stamp, digest.updated_at + 1),
      stamps: { ...digest.stamps, text: stamp, paths: stamp },
      last_accessed_at: Math.max(digest.last_accessed_at, news.at),
      state: digest.state === "faded" && news.at > digest.last_accessed_at ? "active" : digest.state,
    },
    isSameText ? undefined : [],
  );
}

function workOf(digest: Memory | undefined, news: News): Work {
  const lines = linesOf(digest?.content ?? "");
  let tasks: Task[] = lines.filter(({ label }) => label === "To do").map(({ id, text }) => ({ id, text, done: false }));
  for (const { whole, tasks: changes } of news.tasks) {
    const changed = changes.map((task) => ({
      ...task,
      text: task.text ?? tasks.find(({ id }) => id === task.id)?.text,
    }));
    const kept = whole ? [] : tasks.map((task) => changed.find(({ id }) => id === task.id) ?? task);
    tasks = [...kept, ...changed.filter((task) => !kept.includes(task))].filter(({ done, text }) => text && !done);
  }
  const commits = [...lines.filter(({ label }) => label === "Commit").map(({ text }) => text), ...news.commits];
  return {
    branch: news.branch ?? digest?.branch ?? null,
    files: [...new Set([...(digest?.context_paths ?? []), ...news.files])].slice(0, LIMITS.paths),
    commits: [...new Map(commits.reverse().map((commit) => [commit.split(" ")[0], commit])).values()].reverse(),
    tasks,
  };
}
