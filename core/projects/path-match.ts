import picomatch from "picomatch/posix.js";
import type { Memory } from "../model/memory.ts";

const GLOB = /[*?{]/;
const MOST_COMPILED = 1000;
/** A pattern with more wildcards than any real one has could take very long to fail. */
const MOST_WILDCARDS = 8;
const compiled = new Map<string, (path: string) => boolean>();

/** Whether a memory's paths name a file, a folder above it, or a glob for it. A glob after `!` takes files out again. */
export function concerns({ context_paths }: Pick<Memory, "context_paths">, file: string): boolean {
  const isNamed = context_paths.some((path) => !path.startsWith("!") && covers(path, file));
  return isNamed && !context_paths.some((path) => path.startsWith("!") && covers(path.slice(1), file));
}

/** For a path that somebody asks about, which may also be a folder, or only a file's last parts. */
export function touches(memory: Pick<Memory, "context_paths">, asked: string): boolean {
  return (
    concerns(memory, asked) || memory.context_paths.some((path) => covers(asked, path) || path.endsWith(`/${asked}`))
  );
}

export function isGlob(path: string): boolean {
  return GLOB.test(path) || path.startsWith("!");
}

function covers(path: string, file: string): boolean {
  if (file === path || (file.startsWith(path) && (path.endsWith("/") || file[path.length] === "/"))) return true;
  if (!GLOB.test(path) || path.split(/\*+/).length > MOST_WILDCARDS) return false;
  if (compiled.size >= MOST_COMPILED) compiled.clear();
  // As in a .gitignore, a glob with no slash holds at any depth.
  const matches =
    compiled.get(path) ??
    picomatch(path.replace(/^\.?\//, ""), { dot: true, basename: !path.includes("/"), noextglob: true });
  compiled.set(path, matches);
  return matches(file);
}
