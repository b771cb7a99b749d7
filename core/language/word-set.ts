/** A set from words parted by white space, so that a long list reads as a paragraph. */
export function wordSet(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}
