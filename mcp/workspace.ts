import { statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute } from "node:path";
import { fileURLToPath } from "node:url";
import { inputRequired } from "@modelcontextprotocol/server";
import * as z from "zod";
import { MemoryError } from "../core/errors.ts";
import type { ProjectRef } from "../core/model/caller.ts";
import { resolveProject } from "../home/project.ts";
import { expandHome } from "../platform/app-folders.ts";
import { type Peer, QuestionForClient } from "./peer.ts";

const ROOTS_TIMEOUT_MS = 2000;
const ASKED_FOR_ROOTS = "roots";

const roots = z.object({ roots: z.array(z.object({ uri: z.string() })) });

/** Which project a local client's calls are about: the folder that a call names, else the client's root, else ours. */
export class Workspace {
  #root: Promise<string | undefined> | undefined;
  /** Resolving a folder may start git, and nearly every call is from the same one. */
  #last: { folder: string; project: ProjectRef | undefined } | undefined;

  rootsChanged(): void {
    this.#root = undefined;
  }

  /** `isScoped` is false for a call that names a memory by its id, for which the root that was last heard will do. */
  async projectOf(peer: Peer, named: string | undefined, isScoped: boolean): Promise<ProjectRef | undefined> {
    const folder = named ? existingFolder(named) : ((await this.#rootOf(peer, isScoped)) ?? ownFolder(peer));
    if (folder === undefined) return undefined;
    if (this.#last?.folder !== folder) this.#last = { folder, project: resolveProject(folder) };
    return this.#last.project;
  }

  #rootOf(peer: Peer, isScoped: boolean): Promise<string | undefined> | undefined {
    if (!peer.capabilities.roots) return undefined;
    if (!peer.answersByRetry) {
      this.#root ??= peer.ask(inputRequired.listRoots(), ROOTS_TIMEOUT_MS).then(firstFolder);
    } else if (peer.retry?.state === ASKED_FOR_ROOTS) {
      this.#root = Promise.resolve(firstFolder(peer.retry.answer));
    } else if (isScoped && !peer.retry) {
      // Such a client does not announce a change of roots, so it is asked each time.
      throw new QuestionForClient(inputRequired.listRoots(), ASKED_FOR_ROOTS);
    }
    return this.#root;
  }
}

/** Whether this process was started where no project can be, as Cline and Cursor may start it. */
export function isStartedOutside(): boolean {
  const folder = process.env.CLAUDE_PROJECT_DIR || process.cwd();
  return folder === homedir() || folder === dirname(folder);
}

/** Claude Desktop works in no project, and starts its servers in a folder that means nothing. */
export function isDesktopApp({ info }: Peer): boolean {
  return info?.name === "claude-ai";
}

function ownFolder(peer: Peer): string | undefined {
  return process.env.CLAUDE_PROJECT_DIR || (isDesktopApp(peer) ? undefined : process.cwd());
}

function firstFolder(answer: unknown): string | undefined {
  return (roots.safeParse(answer).data?.roots ?? []).map(({ uri }) => pathOf(uri)).find(Boolean);
}

/** A file URL or, as Cursor sends it, a bare path, which on Windows has a slash before its drive. */
function pathOf(given: string): string | undefined {
  try {
    const path = given.startsWith("file:") ? fileURLToPath(given) : given.replace(/^\/(?=[a-z]:[\\/])/i, "");
    return isAbsolute(path) ? path : undefined;
  } catch {
    return undefined;
  }
}

/** A mistyped folder would otherwise become a project of its own, where nobody would look. */
function existingFolder(named: string): string {
  const path = pathOf(expandHome(named));
  if (path !== undefined && statSync(path, { throwIfNoEntry: false })?.isDirectory()) return path;
  const cause = path === undefined ? "is not an absolute path" : "is not a folder on this machine";
  throw new MemoryError("invalid", `folder ${cause}. Give the project's full path, or leave it out.`);
}
