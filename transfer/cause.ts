import { codeOf, MemoryError, messageOf } from "../core/errors.ts";

const CAUSES = new Map([
  ["ENOENT", "no such file or folder. Check the path."],
  ["ENOTDIR", "no such file or folder. Check the path."],
  ["EACCES", "permission is denied. Check who owns it, or choose another place."],
  ["EPERM", "permission is denied. Check who owns it, or choose another place."],
  ["EISDIR", "it is a folder. Name a file."],
  ["EROFS", "the disk is read-only. Choose another place."],
  ["ENOSPC", "the disk is full. Free some space."],
]);

/** A failure to read or write a file, as what follows "Cannot import notes.csv: ". */
export function causeOf(error: unknown): MemoryError {
  if (error instanceof MemoryError) return error;
  const code = codeOf(error) ?? "";
  return new MemoryError(code === "ENOENT" ? "not_found" : "storage", CAUSES.get(code) ?? messageOf(error), {
    cause: error,
  });
}
