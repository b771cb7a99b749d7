/** A repository's commits, each as an episode that its author said about its files. */
import { spawn, spawnSync } from "node:child_process";
import { basename, dirname, join } from "node:path";
import { spokenText } from "../../core/capture/spoken-text.ts";
import { isoTime } from "../../core/dates.ts";
import { sha256 } from "../../core/hashes.ts";
import { LIMITS } from "../../core/model/limits.ts";
import { COMMIT_REF } from "../../core/model/memory.ts";
import type { MemoryRecord } from "../../core/model/records.ts";
import type { History, LeftOut, RecordedNote } from "../adapter.ts";
import { timeIn } from "../fields.ts";
import { projectRoot } from "../history/session-files.ts";

/** The newest so many. Every memory is held in memory, and a long history would crowd out the rest. */
const MOST_COMMITS = 20_000;
const MESSAGE_LENGTH = 4000;
const NAMED_FILES = 5;

const BOT =
  /\[bot\]|(?<![\w.])(?:dependabot|renovate|greenkeeper|github[- ]actions|semantic-release|pre-commit-ci)|[\w)][ _-]bot(?= <|@)|<(?:bot|actions?)@/i;
const TRAILER = /^(?:[\w-]+-(?:by|id)|claude-session|entire-\w+|git-svn-id): .*$|^\W*Generated with \[.*$/gim;
const EMPTY = /^(?:[^\p{L}\p{N}]*|\*+ ?empty log message ?\*+|\(?no (?:commit )?message\)?)$/iu;

interface Commit {
  readonly hash: string;
  readonly time: string;
  readonly author: string;
  readonly message: string;
  readonly files: string[];
}

function ask(folder: string, ...args: string[]): string {
  return spawnSync("git", ["-C", folder, ...args], { encoding: "utf8" }).stdout?.trim() ?? "";
}

function folderOf(path: string): string {
  return basename(path) === ".git" ? dirname(path) : path;
}

async function* fieldsOfLog(folder: string, leftOut: LeftOut): AsyncGenerator<string> {
  // To follow a file that was changed as it moved, git reads both versions. A partial clone would download them.
  const renames = ask(folder, "config", "--get-regexp", String.raw`\.promisor$`) ? "-M100%" : "-M";
  const format = "--format=%H%x00%at%x00%aN <%aE>%x00%B";
  const options = ["--no-merges", "--no-show-signature", "--no-relative", "--root", "--encoding=UTF-8", "--date-order"];
  const git = spawn("git", [
    "-C",
    folder,
    "log",
    "-z",
    "--name-status",
    renames,
    format,
    ...options,
    `-${MOST_COMMITS}`,
    "HEAD",
    "--",
  ]);
  let [complaint, rest] = ["", ""];
  git.stderr.on("data", (chunk) => {
    complaint = String(chunk).trim().split("\n")[0];
  });
  const ended = new Promise((resolve) => git.on("close", resolve).on("error", resolve));
  try {
    for await (const chunk of git.stdout.setEncoding("utf8")) {
      const fields = (rest + chunk).split("\0");
      rest = fields.pop() ?? "";
      yield* fields;
    }
    if ((await ended) !== 0) leftOut("commits that git could not read, in", `${folder} (${complaint})`);
  } finally {
    git.kill();
  }
}

/** Newest first, with each file under the name that it has now. */
async function* commitsIn(folder: string, leftOut: LeftOut): AsyncGenerator<Commit> {
  const fields = fieldsOfLog(folder, leftOut);
  const next = async (): Promise<string> => (await fields.next()).value ?? "";
  const renamed = new Map<string, string>();
  let commit: Commit | undefined;
  for await (const field of fields) {
    const status = /^\n?([A-Z])\d*$/.exec(field)?.[1];
    if (status) {
      const before = status === "R" || status === "C" ? await next() : undefined;
      const name = await next();
      const path = renamed.get(name) ?? name;
      // Any earlier file of this name was another.
      if (status === "A" || status === "R") renamed.delete(name);
      if (before && status === "R") renamed.set(before, path);
      commit?.files.push(path);
    } else {
      if (commit) yield commit;
      commit = { hash: field.trim(), time: await next(), author: await next(), message: await next(), files: [] };
    }
  }
  if (commit) yield commit;
}

function recordOf({ hash, time, author, message, files }: Commit): MemoryRecord | undefined {
  const text = spokenText(message.replace(TRAILER, "")).slice(0, MESSAGE_LENGTH).toWellFormed();
  if (BOT.test(author) || EMPTY.test(text)) return undefined;
  const more = files.length > NAMED_FILES ? ` and ${files.length - NAMED_FILES} more` : "";
  const where = files.length > 0 ? `, in ${files.slice(0, NAMED_FILES).join(", ")}${more}` : "";
  return {
    kind: "episode",
    content: `${text}\n\nCommit ${hash.slice(0, 10)}${where}`,
    speaker: author.replace(/ ?<[^<]*$/, "").slice(0, LIMITS.nameLength) || null,
    // Unlike its hash, these outlast a rebase.
    ref: COMMIT_REF + sha256(`${time} ${author.replace(/.*</, "")} ${message.trim()}`).slice(0, 20),
    created_at: isoTime(timeIn(Number(time) * 1000, 0)),
    context_paths: files.slice(0, LIMITS.paths),
  };
}

function countCommits(path: string): number {
  return Number(ask(folderOf(path), "rev-list", "--count", "--no-merges", "HEAD", "--"));
}

export const history: History = {
  folders: (project) => [join(projectRoot(project), ".git")],
  inProject: true,
  recognises: () => false,
  countCommits,
  async *read(path, leftOut, since): AsyncGenerator<RecordedNote> {
    if (since !== undefined) return;
    const [folder, count] = [folderOf(path), countCommits(path)];
    if (count === 0) return leftOut("folders in which git finds no commit, or cannot run", folder);
    if (count > MOST_COMMITS) leftOut(`all but the newest ${MOST_COMMITS.toLocaleString("en")} commits of`, folder);
    for await (const commit of commitsIn(folder, leftOut)) {
      const record = recordOf(commit);
      if (record) yield { record, file: path, project: folder };
    }
  },
};
