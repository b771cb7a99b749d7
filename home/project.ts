import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import type { ProjectRef } from "../core/model/caller.ts";

/**
 * The project that a folder belongs to: its repository's remote, else its root commit, else its real path. So worktrees,
 * subfolders and clones agree, and two folders that only share a name do not. The home folder and `/` are no project.
 */
export function resolveProject(folder: string): ProjectRef | undefined {
  const start = realPath(folder);
  const home = realPath(homedir());
  const isOutside = (path: string): boolean => path === home || path === dirname(path);
  if (isOutside(start)) return undefined;

  let root = start;
  while (!isOutside(root) && !existsSync(join(root, ".git"))) root = dirname(root);
  if (isOutside(root)) return { name: basename(start), aliases: [`path:${start}`], root: start };

  const gitFolder = commonGitFolder(root);
  const checkout = basename(gitFolder) === ".git" ? dirname(gitFolder) : root;
  const remote = remoteOf(readText(join(gitFolder, "config")));
  const commit = remote ? undefined : rootCommit(root);
  const aliases = [remote && `remote:${remote}`, commit && `commit:${commit}`, `path:${checkout}`];
  return { name: basename(remote ?? checkout), aliases: aliases.filter((alias) => alias !== undefined), root };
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
function remoteOf(config: string): string | undefined {
  const remotes = [...config.matchAll(/^\s*\[remote "([^"]*)"\][^[]*?^\s*url\s*=\s*"?([^\s"]+)/gm)];
  const [, , url] = remotes.find(([, name]) => name === "origin") ?? remotes[0] ?? [];
  return url === undefined ? undefined : normaliseRemote(url);
}

/** In a worktree or a submodule, `.git` is a file that names the real folder. */
function commonGitFolder(root: string): string {
  const dotGit = join(root, ".git");
  const own = statSync(dotGit).isDirectory()
    ? dotGit
    : resolve(
        root,
        readText(dotGit)
          .replace(/^gitdir:/, "")
          .trim(),
      );
  return realPath(resolve(own, readText(join(own, "commondir")).trim()));
}

function rootCommit(root: string): string | undefined {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const { status, stdout } = spawnSync("git", ["-C", root, "rev-list", "--max-parents=0", "--first-parent", "HEAD"], {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "ignore"],
    timeout: 2000,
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
