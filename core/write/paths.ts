/** A path as it is stored and compared: relative to the project's root where it is inside it, with forward slashes. */
export function relativePath(path: string, root: string | undefined): string {
  const plain = path.replaceAll("\\", "/");
  const prefix = root === undefined ? undefined : `${root.replaceAll("\\", "/")}/`;
  return prefix !== undefined && plain.startsWith(prefix) ? plain.slice(prefix.length) : plain.replace(/^\.\//, "");
}

/** Undefined for a file outside the project. */
export function pathWithin(root: string | undefined, path: string): string | undefined {
  const relative = relativePath(path, root);
  return root === undefined || /^(?:[/~]|[a-z]:|$)|(?:^|\/)\.\.\//i.test(relative) ? undefined : relative;
}
