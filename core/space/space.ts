import type { Parts } from "../parts.ts";
import { giveWay, Queue } from "../queue.ts";
import type { Head } from "../store.ts";
import { Draft } from "./draft.ts";
import { Replica } from "./replica.ts";

/** Fewer changed rows than this are read from the log faster than the whole index is written out. */
const WORTH_CACHING = 500;
/** The system tends to wake a client on the core that replied to it, where it would wait behind whatever we do next. */
const CLIENT_TURN_MS = 3;

/** One user's or team's memories: reads that are up to date, and writes that are applied once, one at a time. */
export class Space {
  readonly name: string;
  /** Keeps the batches of an import in order while they are embedded side by side. */
  readonly imports = new Queue();
  readonly #parts: Parts;
  readonly #queue = new Queue();
  #replica: Replica | undefined;
  #endPause: (() => void) | undefined;

  constructor(name: string, parts: Parts) {
    this.name = name;
    this.#parts = parts;
  }

  get isLoaded(): boolean {
    return this.#replica !== undefined;
  }

  /** How many memories are loaded. */
  get size(): number {
    return this.#replica?.index.size ?? 0;
  }

  /** How many of those wait for their vectors. */
  get unembedded(): number {
    return this.#replica?.unembedded.size ?? 0;
  }

  /** The space with every commit so far, whichever process made it. */
  read(): Promise<Replica> {
    const { store, soleWriter } = this.#parts;
    return this.#inTurn(async () => (soleWriter && this.#replica) || this.#caughtUp(await store.head(this.name)));
  }

  /** Locks the space, catches up, lets `decide` draft a commit, and resolves once that is on disk. */
  write<T>(decide: (draft: Draft) => T | Promise<T>, requestId?: string): Promise<T> {
    const { store, stamp } = this.#parts;
    return this.#inTurn(async () => {
      let draft = undefined as Draft | undefined;
      try {
        const result = await store.exclusively(this.name, async (head) => {
          const first = requestId === undefined ? undefined : await store.receipt(this.name, requestId);
          if (first) return first.reply as T;
          draft = new Draft(await this.#caughtUp(head), head);
          const reply = await decide(draft);
          if (draft.isEmpty) return reply;
          const receipt = requestId === undefined ? undefined : { requestId, reply };
          await store.commit(this.name, { changes: draft.changes, head: draft.head, model: stamp.model, receipt });
          return reply;
        });
        if (draft && !draft.isEmpty) this.#committed(draft);
        return result;
      } catch (error) {
        // The replica already shows changes that the store may not have.
        if (draft && !draft.isEmpty) this.#replica = undefined;
        throw error;
      }
    });
  }

  /** A write that waits until the reply in hand has left and, unless more work comes, been read. Later requests still see it. */
  writeAfterReply(decide: (draft: Draft) => void | Promise<void>): Promise<void> {
    const pause = Promise.withResolvers<void>();
    setTimeout(pause.resolve, CLIENT_TURN_MS);
    void this.#inTurn(() => pause.promise.then(giveWay));
    const written = this.write(decide);
    this.#endPause = pause.resolve;
    return written;
  }

  /** Saves the index for the next start, if enough has changed. */
  cacheIndex(): Promise<void> {
    return this.#inTurn(() => {
      const replica = this.#replica;
      if (!replica || replica.uncached < WORTH_CACHING) return;
      this.#parts.cache?.write(this.name, replica.position, replica.index.serialize());
      replica.uncached = 0;
    });
  }

  cacheWasCleared(): void {
    if (this.#replica) this.#replica.uncached = this.size;
  }

  /** Drops the replica, which loads again when next used. */
  unload(): Promise<void> {
    return this.#inTurn(() => {
      this.#replica = undefined;
    });
  }

  #inTurn<T>(task: () => T | Promise<T>): Promise<T> {
    this.#endPause?.();
    return this.#queue.run(task);
  }

  async #caughtUp(head: Head): Promise<Replica> {
    if (!this.#replica || !(await this.#replica.catchUp(head))) {
      this.#replica = await Replica.load(this.name, head, this.#parts);
      this.#parts.onLoad?.(this.name);
    }
    return this.#replica;
  }

  #committed({ replica, head, changes }: Draft): void {
    replica.position = head.position;
    if (changes.edges.size > 0) replica.graph.relinked([...changes.edges.keys()], [...changes.edges.values()].flat());
    this.#parts.onCommit?.(this.name);
  }
}
