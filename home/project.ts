import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import type { ProjectRef } from "../core/model/caller.ts";
import type { Folders } from "../core/ports/ports.ts";
import { isTrunk } from "../core/projects/identity.ts";
import { movesIn } from "./moves.ts";

const ROOT_COMMIT = ["rev-list", "--max-parents=0", "--first-parent", "HEAD"];
const GIT_MS = 2000;
const ASK_AGAIN_MS = 2000;

/**
 * A folder as a project: its repository's remote, else its root commit, and its real path. The home folder and `/` are
 * no project. Finding the root commit takes a process, which `quick` does without: a known project is found all the same.
 */
export function resolveProject(folder: string, { quick = false } = {}): ProjectRef | undefined {
  const start = realPath(folder);
  if (isOutside(start)) return undefined;
  const root = repositoryAround(start);
  if (root === undefined) return { name: basename(start), aliases: [`path:${start}`], root: start, loose: true };

  const own = ownGitFolder(root);
  const gitFolder = realPath(resolve(own, readText(join(own, "commondir")).trim()));
  const checkout = basename(gitFolder) === ".git" ? dirname(gitFolder) : root;
  const url = remoteIn(readText(join(gitFolder, "config")));
  const remote = url && normaliseRemote(url);
  const commit = remote || quick ? undefined : rootCommit(root);
  const origin = url && !remote && realPath(resolve(checkout, url.replace(/^file:\/\//, "")));
  const aliases = [
    remote && `remote:${remote}`,
    commit && `commit:${commit}`,
    origin && `origin:${origin}`,
    `path:${checkout}`,
    `path:${root}`,
  ];
  const parent = isSubmodule(root) ? resolveProject(dirname(root), { quick }) : undefined;
  return {
    name: basename(remote || checkout),
    aliases: [...new Set(aliases)].flatMap((alias) => alias || []),
    root,
    ...(parent && { parent }),
  };
}

/** The branch that is checked out in a project's folder. Null outside a repository, and on no branch. */
export function branchIn(root: string | undefined): string | null {
  if (root === undefined || !existsSync(join(root, ".git"))) return null;
  const own = ownGitFolder(root);
  // During a rebase the head is detached, but the work is still the branch's.
  const heads = ["HEAD", "rebase-merge/head-name", "rebase-apply/head-name"];
  for (const head of heads) {
    const branch = /refs\/heads\/(.+)/.exec(readText(join(own, head)))?.[1].trim();
    if (branch && branch !== ".invalid") return branch;
  }
  return null;
}

/** Where the head of a project's folder has been. Empty outside a repository. */
export function reflogOf(root: string | undefined): string {
  return root !== undefined && existsSync(join(root, ".git")) ? readText(join(ownGitFolder(root), "logs", "HEAD")) : "";
}

/** A project's root as a session that started in `folder` spells it: through a link, or as a worktree that is gone. */
export function rootAsWritten(folder: string | undefined, project: ProjectRef | undefined): string | undefined {
  if (folder === undefined || project?.root === undefined) return project?.root;
  const depth = relative(project.root, realPath(folder));
  if (!existsSync(folder) || depth.startsWith("..")) return folder;
  return depth === "" ? folder : resolve(folder, ...depth.split(sep).map(() => ".."));
}

/** A file that a client names, with the links in its session's folder followed. */
export function realFile(folder: string, path: string): string {
  const file = resolve(folder, path);
  return existsSync(dirname(file))
    ? join(realPath(dirname(file)), basename(file))
    : file.replace(folder, realPath(folder));
}

/** The repository beside a folder that is gone, if that still lists it as a worktree, or has its name and its branch. */
export function formerRepositoryOf(folder: string, branch: string | null | undefined): string | undefined {
  if (!existsSync(dirname(folder))) return undefined;
  return readdirSync(dirname(folder))
    .map((name) => join(dirname(folder), name))
    .find((sibling) => {
      const git = join(sibling, ".git");
      if (readText(join(git, "worktrees", basename(folder), "gitdir")).trim() === join(folder, ".git")) return true;
      const isNamedAfter = folder.startsWith(sibling) && /^[-_.]/.test(folder.slice(sibling.length));
      return (
        isNamedAfter &&
        !!branch &&
        branch !== branchIn(sibling) &&
        !isTrunk(branch) &&
        existsSync(join(git, "refs", "heads", branch))
      );
    });
}

export function localFolders(): Folders {
  const commits = new Map<string, { commit: string | undefined; at: number }>();
  const moved = new Map<string, { head: number | undefined; moves: Promise<Map<string, string>> }>();
  return {
    exists: existsSync,
    async moves(folder) {
      if (!existsSync(join(folder, ".git"))) return new Map();
      // Git's log of the head grows with each commit and checkout.
      const head = statSync(join(ownGitFolder(folder), "logs", "HEAD"), { throwIfNoEntry: false })?.size;
      const known = moved.get(folder);
      const moves = known && known.head === head ? known.moves : movesIn(folder);
      moved.set(folder, { head, moves });
      return moves;
    },
    async rootCommit(folder, remote) {
      const key = `${remote} ${folder}`;
      const known = commits.get(key);
      if (known && (known.commit || Date.now() - known.at < ASK_AGAIN_MS)) return known.commit;
      const { execFile } = await import("node:child_process");
      const started = Date.now();
      const commit = await new Promise<string | undefined>((done) =>
        execFile("git", ["-C", folder, ...ROOT_COMMIT], { timeout: GIT_MS }, (error, stdout) =>
          done(error ? undefined : stdout.trim()),
        ),
      );
      // A repository with no commit yet is asked again soon, but not one whose history is too long to walk.
      commits.set(key, { commit, at: Date.now() - started >= GIT_MS ? Infinity : started });
      return commit;
    },
  };
}

function isOutside(path: string): boolean {
  return path === dirname(path) || path === realPath(homedir());
}

function repositoryAround(folder: string): string | undefined {
  if (isOutside(folder)) return undefined;
  return existsSync(join(folder, ".git")) ? folder : repositoryAround(dirname(folder));
}

function isSubmodule(root: string): boolean {
  const around = repositoryAround(dirname(root));
  const path = around && relative(around, root).replaceAll("\\", "/");
  return (
    !!around &&
    [...readText(join(around, ".gitmodules")).matchAll(/^\s*path\s*=\s*"?(.*?)"?\s*$/gm)].some(
      ([, listed]) => listed === path,
    )
  );
}

/** `host/owner/name`, the same over SSH and HTTPS, and with no credentials. Undefined for a local path. */
export function normaliseRemote(url: string): string | undefined {
  const [, host, path] =
    /^[a-z+]+:\/\/(?:[^/]*@)?([^/:]+)(?::\d*)?\/(.+)$/i.exec(url) ??
    /^(?:[^/@]*@)?([^/:\\]{2,}):(?!\/\/)(.+)$/.exec(url) ??
    [];
  return host ? `${host}/${path.replace(/^\/+|(\.git)?\/*$/g, "")}`.toLowerCase() : undefined;
}

/** Git's files are read directly, since starting git would cost as much as the rest of a recall. */
function remoteIn(config: string): string | undefined {
  const remotes = [...config.matchAll(/^\s*\[remote "([^"]*)"\][^[]*?^\s*url\s*=\s*"?([^\s"]+)/gm)];
  const [, , url] = remotes.find(([, name]) => name === "origin") ?? remotes[0] ?? [];
  return url;
}

/** In a worktree or a submodule, `.git` is a file that names the real folder. */
function ownGitFolder(root: string): string {
  const dotGit = join(root, ".git");
  return statSync(dotGit).isDirectory()
    ? dotGit
    : resolve(
        root,
        readText(dotGit)
          .replace(/^gitdir:/, "")
          .trim(),
      );
}

function rootCommit(root: string): string | undefined {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const { status, stdout } = spawnSync("git", ["-C", root, ...ROOT_COMMIT], {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "ignore"],
    timeout: GIT_MS,
  });
  return (status === 0 && stdout.trim()) || undefined;
}

function readText(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

/** A folder that is gone, as one in an old transcript may be, keeps the path that it had. */
function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : resolve(path);
}
