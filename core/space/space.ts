import { requoteDigests } from "../capture/digest/refresh.ts";
import type { Ports } from "../ports/ports.ts";
import type { Head } from "../ports/store.ts";
import { giveWay, Queue } from "../queue.ts";
import { Draft } from "./draft.ts";
import { LoadedSpace } from "./loaded-space.ts";

/** Fewer changed rows than this are read from the log faster than the whole index is written out. */
const WORTH_CACHING = 500;

/** One user's or team's memories: reads that are up to date, and writes that are applied once, one at a time. */
export class Space {
  readonly name: string;
  /** Keeps the batches of an import in order while they are embedded side by side. */
  readonly imports = new Queue();
  readonly #ports: Ports;
  readonly #queue = new Queue();
  #loaded: LoadedSpace | undefined;

  constructor(name: string, ports: Ports) {
    this.name = name;
    this.#ports = ports;
  }

  get isLoaded(): boolean {
    return this.#loaded !== undefined;
  }

  /** How many memories are loaded. */
  get size(): number {
    return this.#loaded?.index.size ?? 0;
  }

  /** How many of those wait for their vectors. */
  get unembedded(): number {
    return this.#loaded?.unembedded.size ?? 0;
  }

  /** The space with every commit so far, whichever process made it. */
  read(): Promise<LoadedSpace> {
    const { store, soleWriter } = this.#ports;
    return this.#queue.run(async () => (soleWriter && this.#loaded) || this.#caughtUp(await store.head(this.name)));
  }

  /** Locks the space, catches up, lets `decide` draft a commit, and resolves once that is on disk. */
  write<T>(decide: (draft: Draft) => T | Promise<T>, requestId?: string): Promise<T> {
    const { store, vectorModel } = this.#ports;
    return this.#queue.run(async () => {
      let draft = undefined as Draft | undefined;
      try {
        const result = await store.exclusively(this.name, async (head) => {
          const first = requestId === undefined ? undefined : await store.receipt(this.name, requestId);
          if (first) return first.reply as T;
          draft = new Draft(await this.#caughtUp(head), head);
          const reply = await decide(draft);
          if (draft.isEmpty) return reply;
          requoteDigests(draft);
          const receipt = requestId === undefined ? undefined : { requestId, reply };
          await store.commit(this.name, {
            changes: draft.changes,
            head: draft.head,
            model: vectorModel.model,
            receipt,
          });
          return reply;
        });
        if (draft && !draft.isEmpty) this.#committed(draft);
        return result;
      } catch (error) {
        // The loaded space already shows changes that the store may not have.
        if (draft && !draft.isEmpty) this.#loaded = undefined;
        throw error;
      }
    });
  }

  /** A write that lets the reply in hand leave first. Later requests still see it. */
  writeAfterReply(decide: (draft: Draft) => void | Promise<void>): Promise<void> {
    void this.#queue.run(giveWay);
    return this.write(decide);
  }

  /** Saves the index for the next start, if enough has changed. */
  cacheIndex(): Promise<void> {
    return this.#queue.run(() => {
      const loaded = this.#loaded;
      if (!loaded || loaded.uncached < WORTH_CACHING) return;
      this.#ports.cache?.write(this.name, loaded.position, loaded.index.serialize());
      loaded.uncached = 0;
    });
  }

  cacheWasCleared(): void {
    if (this.#loaded) this.#loaded.uncached = this.size;
  }

  /** Drops the loaded space, which loads again when next used. */
  unload(): Promise<void> {
    return this.#queue.run(() => {
      this.#loaded = undefined;
    });
  }

  async #caughtUp(head: Head): Promise<LoadedSpace> {
    if (!this.#loaded || !(await this.#loaded.catchUp(head))) {
      this.#loaded = await LoadedSpace.load(this.name, head, this.#ports);
      this.#ports.onLoad?.(this.name);
    }
    return this.#loaded;
  }

  #committed({ loaded, head, changes }: Draft): void {
    loaded.position = head.position;
    if (changes.edges.size > 0) loaded.graph.relinked([...changes.edges.keys()], [...changes.edges.values()].flat());
    this.#ports.onCommit?.(this.name);
  }
}
