const NAMED = 5;
/** Past this many, the things that a notice is about are no longer counted. */
const COUNTED = 10_000;

/**
 * What an import has to tell, each thing once. Equal notices about different things become one line:
 * "Left out symbolic links: a.md, b.md."
 */
export class Notices {
  readonly #subjects = new Map<string, Set<string>>();

  readonly add = (notice: string, about?: string): void => {
    const subjects = this.#subjects.get(notice) ?? new Set();
    this.#subjects.set(notice, subjects);
    if (about !== undefined && subjects.size < COUNTED) subjects.add(about.slice(0, 200));
  };

  list(): string[] {
    return [...this.#subjects].map(([notice, subjects]) =>
      subjects.size === 0 ? notice : `${notice}: ${someOf([...subjects])}.`,
    );
  }
}

/** The first few names, and how many more there are. */
export function someOf(names: readonly string[]): string {
  const more = names.length >= COUNTED ? "thousands" : names.length - NAMED;
  return names.slice(0, NAMED).join(", ") + (names.length > NAMED ? ` and ${more} more` : "");
}
