import type { Graph } from "../model/edge.ts";
import type { Memory } from "../model/memory.ts";
import type { Ports } from "../ports/ports.ts";
import type { Catalog, Head, Touched } from "../ports/store.ts";
import { giveWay, pagesOf } from "../queue.ts";
import { SearchIndex } from "../search/search-index.ts";
import { Lookup } from "./lookup.ts";
import { Tally } from "./tally.ts";

const PAGE = 1000;

/** This process's copy of one space, as of a position in its change log. */
export class LoadedSpace {
  readonly name: string;
  readonly index: SearchIndex;
  readonly graph: Graph;
  catalog: Catalog;
  position: number;
  /** How many rows were read or written since the index was last cached. */
  uncached = 0;
  /** The ids of the memories that wait for their vectors. */
  readonly unembedded = new Set<number>();
  /** The ids of the active memories that have an expiry. */
  readonly expiring = new Set<number>();
  /** When the latest memory with vectors was said. One that is older than that has arrived out of order. */
  newestEmbedded = 0;
  readonly #ports: Ports;
  readonly #era: Head["era"];
  #lookup: Lookup | undefined;
  #tally: Tally | undefined;

  private constructor(name: string, ports: Ports, index: SearchIndex, catalog: Catalog, at: Omit<Head, "nextId">) {
    this.name = name;
    this.#ports = ports;
    this.index = index;
    this.graph = ports.createGraph(name);
    this.catalog = catalog;
    this.position = at.position;
    this.#era = at.era;
    for (const memory of index.all()) this.#note(memory);
  }

  /** From the cached index and the log after it where that can be done, else from every row. */
  static async load(name: string, head: Head, ports: Ports): Promise<LoadedSpace> {
    const { store, vectorModel, createScanner, embedder } = ports;
    const catalog = await store.catalog(name);
    const cached = cachedIndex(name, ports);
    if (cached) {
      const loaded = new LoadedSpace(name, ports, cached.index, catalog, { position: cached.position });
      if (await loaded.catchUp(head)) return loaded;
    }
    const index = new SearchIndex(createScanner(vectorModel.width), embedder.profile.cosines);
    const loaded = new LoadedSpace(name, ports, index, catalog, head);
    const ids = await store.ids(name);
    await loaded.#read({ memories: ids, embedded: ids });
    return loaded;
  }

  /** Built on first use, as only writes need it. */
  get lookup(): Lookup {
    this.#lookup ??= new Lookup(this.index.all(), (id) => this.index.get(id));
    return this.#lookup;
  }

  /** Built on first use, as only counts need it. */
  get tally(): Tally {
    this.#tally ??= new Tally(this.index.all());
    return this.#tally;
  }

  /** Applies what others committed. False if the log does not lead from here to `head`: load afresh. */
  async catchUp(head: Head): Promise<boolean> {
    if (head.era !== this.#era) return false;
    if (head.position === this.position) return true;
    const { store } = this.#ports;
    const touched = await store.touched(this.name, this.position, head.position);
    if (!touched) return false;
    await this.#read(touched);
    if (touched.catalog) this.catalog = await store.catalog(this.name);
    if (touched.relinked.length > 0) {
      this.graph.relinked(touched.relinked, await store.edgesFrom(this.name, touched.relinked));
    }
    this.position = head.position;
    return true;
  }

  put(memory: Memory, vectors?: Float32Array[]): void {
    this.#lookup?.replace(this.index.get(memory.id), memory);
    this.#tally?.replace(this.index.get(memory.id), memory);
    this.index.put(memory, vectors);
    this.#note(memory);
    this.uncached++;
  }

  remove(id: number): void {
    const memory = this.index.get(id);
    if (!memory) return;
    this.#lookup?.replace(memory, undefined);
    this.#tally?.replace(memory, undefined);
    this.index.remove(id);
    this.unembedded.delete(id);
    this.expiring.delete(id);
    this.uncached++;
  }

  #note({ id, state, expires_at, created_at }: Memory): void {
    if (state === "active" && expires_at !== null) this.expiring.add(id);
    else this.expiring.delete(id);
    if (this.index.vectors.has(this.index.slotOf(id) ?? -1)) {
      this.unembedded.delete(id);
      this.newestEmbedded = Math.max(this.newestEmbedded, created_at);
    } else this.unembedded.add(id);
  }

  async #read({ memories, embedded }: Pick<Touched, "memories" | "embedded">): Promise<void> {
    const { store, vectorModel } = this.#ports;
    const hasNewVectors = new Set(embedded);
    for (const ids of pagesOf(memories, PAGE)) {
      const rows = new Map((await store.memories(this.name, ids)).map((memory) => [memory.id, memory]));
      const wanted = ids.filter((id) => hasNewVectors.has(id));
      const vectors = await store.vectors(this.name, wanted, vectorModel.model);
      for (const id of ids) {
        const memory = rows.get(id);
        if (memory) this.put(memory, vectors.get(id) ?? (hasNewVectors.has(id) ? [] : undefined));
        else this.remove(id);
      }
      if (ids.length === PAGE) await giveWay();
    }
  }
}

function cachedIndex(
  name: string,
  { cache, createScanner, vectorModel, embedder }: Ports,
): { index: SearchIndex; position: number } | undefined {
  const cached = cache?.read(name);
  try {
    return (
      cached && {
        index: SearchIndex.restore(createScanner(vectorModel.width), embedder.profile.cosines, cached.bytes),
        position: cached.position,
      }
    );
  } catch {
    // The file is of another layout, and the rows can always be read instead.
    return undefined;
  }
}
