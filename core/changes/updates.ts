/**
 * Reading the `outdated_by` mark. The stored pointer is only where the search for an update starts: that memory may have
 * been forgotten, rewound or replaced since, or be hidden from the reader. So a mark lapses with its update, and comes
 * back when the update is restored, with no write.
 */
import { quote } from "../capture/digest/quote.ts";
import { isoTime } from "../dates.ts";
import { hasExpired, isCurrent, isDigest, type Memory } from "../model/memory.ts";
import { type MemoryView, viewOf } from "../model/view.ts";
import type { Context } from "../operation.ts";
import { inScope, type Scope } from "../projects/scope.ts";
import type { SearchIndex } from "../search/search-index.ts";

/** When a memory's text was said or written. */
export function saidAt({ stamps, created_at }: Memory): number {
  return stamps.text ?? created_at;
}

/** The marks as one reader sees them. */
export class Updates {
  readonly #index: SearchIndex;
  readonly #now: number;
  readonly #counts: (update: Memory) => boolean;

  /** With `asOf`, only updates that had been said by then count. */
  constructor({ actor, now }: Pick<Context, "actor" | "now">, index: SearchIndex, scope: Scope = "all", asOf?: number) {
    this.#index = index;
    this.#now = now;
    this.#counts = (update) =>
      isCurrent(update) &&
      !hasExpired(update, asOf ?? now) &&
      update.created_at <= (asOf ?? Infinity) &&
      actor.sees(update) &&
      inScope(scope, update);
  }

  /** The memory that probably changes this one. */
  of(memory: Memory): Memory | undefined {
    if (!isCurrent(memory)) return undefined;
    if (isDigest(memory)) return this.#ofDigest(memory);
    const passed = new Set([memory.id]);
    let next = this.#get(memory.outdated_by);
    while (next && !passed.has(next.id)) {
      if (this.#counts(next)) return next;
      passed.add(next.id);
      next = this.#get(next.superseded_by ?? next.outdated_by);
    }
    return undefined;
  }

  /** A memory's update, that one's update and so on, the latest first. */
  ahead(memory: Memory): Memory[] {
    const line = new Set([memory]);
    for (const each of line) line.add(this.of(each) ?? each);
    return [...line].slice(1).reverse();
  }

  /** The ids of the updates of the memories that `stay`. A correction must last as long as what it corrects. */
  neededBy(stays: (memory: Memory) => boolean): Set<number> {
    const marked = [...this.#index.all()].filter((memory) => memory.outdated_by !== null && stays(memory));
    return new Set(marked.flatMap((memory) => this.ahead(memory)).map(({ id }) => id));
  }

  markOn(memory: Memory): Pick<MemoryView, "outdated_by" | "outdated_since"> {
    const update = this.of(memory);
    return update ? { outdated_by: update.id, outdated_since: isoTime(saidAt(update)) } : { outdated_by: null };
  }

  /** The memory as programs receive it, with its mark. */
  view(memory: Memory): MemoryView {
    return { ...viewOf(memory, this.#now), ...this.markOn(memory) };
  }

  /** A digest is as stale as a message that it quotes, unless its own session made the change. */
  #ofDigest(digest: Memory): Memory | undefined {
    for (const message of this.#index.threads.membersOf(digest).reverse()) {
      const update = message.outdated_by === null || isDigest(message) ? undefined : this.of(message);
      const isQuoted = update && digest.content.includes(quote(message.content, 60).slice(0, 30));
      if (isQuoted && update.thread !== digest.thread) return update;
    }
    return undefined;
  }

  #get(id: number | null): Memory | undefined {
    return id === null ? undefined : this.#index.get(id);
  }
}
