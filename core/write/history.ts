/** A history has no bound on its size, so its texts are only ever read a page at a time. */
import { sha256 } from "../hashes.ts";
import type { Revision } from "../model/memory.ts";
import type { RevisionEntry, Store } from "../ports/store.ts";
import { giveWay } from "../queue.ts";

const PAGE_BYTES = 1_000_000;
/** What a revision costs beside its text, so that a page of tiny ones has a bound too. */
const ENTRY_BYTES = 1000;

export type Read = Revision & { readonly id: number };

/** Runs of entries whose texts fit in `bytes`. One that is larger stands alone. */
export function* inPages(entries: readonly RevisionEntry[], bytes = PAGE_BYTES): Generator<RevisionEntry[]> {
  let [page, held]: [RevisionEntry[], number] = [[], 0];
  for (const entry of entries) {
    if (page.length > 0 && held + entry.bytes > bytes) {
      yield page;
      [page, held] = [[], 0];
    }
    page.push(entry);
    held += entry.bytes + ENTRY_BYTES;
  }
  if (page.length > 0) yield page;
}

export async function* readHistory(
  store: Store,
  space: string,
  entries: readonly RevisionEntry[],
): AsyncGenerator<Read[]> {
  for (const page of inPages(entries)) {
    const texts = await store.revisionTexts(space, page);
    yield page.flatMap(({ id, written_at, replaced_at }, at) => {
      const content = texts[at];
      return content === undefined ? [] : [{ id, content, written_at, replaced_at }];
    });
    await giveWay();
  }
}

/** The text that each of these memories had at a time, for those that have another now. */
export async function textsAt(
  store: Store,
  space: string,
  ids: readonly number[] | "all",
  time: number,
): Promise<Map<number, string>> {
  const later = (await store.revisions(space, ids)).filter((entry) => entry.replaced_at > time);
  const inForce = [...Map.groupBy(later, ({ id }) => id).values()].map(([first]) => first);
  const revisions = (await Array.fromAsync(readHistory(store, space, inForce))).flat();
  return new Map(revisions.map(({ id, content }) => [id, content]));
}

/** The memories that have an earlier text which passes a test. */
export async function idsThatHeld(store: Store, space: string, test: (text: string) => boolean): Promise<Set<number>> {
  const ids = new Set<number>();
  for await (const page of readHistory(store, space, await store.revisions(space, "all"))) {
    for (const { id, content } of page) if (test(content)) ids.add(id);
  }
  return ids;
}

/** Those of the revisions that add something to a history. */
export function unknownTo(entries: readonly RevisionEntry[], revisions: readonly Revision[]): Revision[] {
  const replacedAt = new Map(entries.map((entry) => [`${entry.written_at} ${entry.digest}`, entry.replaced_at]));
  return revisions.filter(
    ({ content, written_at, replaced_at }) =>
      replaced_at < (replacedAt.get(`${written_at} ${sha256(content)}`) ?? Infinity),
  );
}
