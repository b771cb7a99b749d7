/** Enough to see a mistake by. The names are the caller's text, so they are bounded. */
const MOST = { names: 20, length: 100 };

/**
 * The fields of `given` that checking it dropped, such as `tags` or `filter.tag`, ready to spread into a reply. They
 * are no error, since a program written for another memory may send them.
 */
export function ignoredFields(...pairs: [given: unknown, checked: unknown][]): { ignored_fields?: string[] } {
  const names = [...new Set(pairs.flatMap(([given, checked]) => dropped(given, checked)))];
  if (names.length === 0) return {};
  return { ignored_fields: names.slice(0, MOST.names).map((name) => name.slice(0, MOST.length).toWellFormed()) };
}

function dropped(given: unknown, checked: unknown): string[] {
  if (!isContainer(given) || !isContainer(checked)) return [];
  return Object.entries(given).flatMap(([name, value]) => {
    if (!Object.hasOwn(checked, name)) return [name];
    return dropped(value, checked[name]).map((inner) => (Array.isArray(given) ? inner : `${name}.${inner}`));
  });
}

function isContainer(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}
