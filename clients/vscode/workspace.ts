import { dirname, join } from "node:path";
import { readJson } from "../../platform/disk.ts";
import { pathIn, textIn } from "../fields.ts";

/** The folder that a directory of `workspaceStorage` is for. Of a workspace of several, the one that its file is in. */
export function workspaceFolder(storage: string): string | undefined {
  const { folder, workspace } = readJson<Record<string, unknown>>(join(storage, "workspace.json")) ?? {};
  // In a remote window, the address has the other machine's name before the path.
  const path = pathIn(textIn(folder, workspace)?.replace(/^vscode-remote:\/\/[^/]*/, "file://"));
  return path && !folder ? dirname(path) : path;
}
