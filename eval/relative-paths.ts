/**
 * Agents and memories are started in an empty folder, where a path that was typed somewhere else leads nowhere. So the
 * words that name something there are made absolute first: `python agent.py` becomes `python /home/dana/agent.py`.
 */
import { statSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { commandLine } from "../platform/shell.ts";

/** A quoted string, or a run of characters that neither ends a word nor an option's name. */
const WORD = /"[^"]*"|'[^']*'|[^\s"'|&;<>()=`]+/g;

/** A bare word such as `test` is left alone even if a file has its name, as it is more likely a subcommand. */
export function anchoredPath(word: string, folder: string): string {
  if (isAbsolute(word) || !/[\\/]|\.\w/.test(word)) return word;
  const path = resolve(folder, word);
  try {
    return statSync(path).isFile() || /[\\/]/.test(word) ? path : word;
  } catch {
    return word;
  }
}

export function anchoredLine(line: string, folder: string): string {
  return line.replace(WORD, (typed: string, at: number) => {
    // In "$HOME"/bin, the second half is no path of its own.
    if (/["')`]/.test(line.charAt(at - 1))) return typed;
    const word = typed.replace(/^(["'])(.*)\1$/s, "$2");
    const path = anchoredPath(word, folder);
    if (path === word) return typed;
    return process.platform === "win32" ? `"${path}"` : commandLine([path], {}, "sh");
  });
}
