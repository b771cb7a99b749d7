import type { Kind } from "../../core/model/memory.ts";
import type { MemoryView } from "../../core/model/view.ts";
import type { Cluster } from "./cluster.ts";

type Memories = { memories: MemoryView[] };

const SUBJECTS = ["checkout", "billing", "search", "login", "exports", "emails", "reports"];

/** Writes through one replica, reads back through the other, and keeps every acknowledgement to check at the end. */
export class Ledger {
  readonly #cluster: Cluster;
  readonly acknowledged: { key: string; content: string }[] = [];
  /** Writes that the very next recall, on the other replica, did not return. */
  stale = 0;
  #written = 0;

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
  }

  /** An episode is never merged with its like, so only an episode shows a write that was applied twice. */
  async write(replica: number, key: string, kind: Kind): Promise<MemoryView> {
    const number = ++this.#written;
    const content = `Incident INC-${10_000 + number} was traced to ${SUBJECTS[number % SUBJECTS.length]}`;
    const memory = await this.#cluster.call<MemoryView>(replica, key, "remember", { content, kind });
    this.acknowledged.push({ key, content });
    return memory;
  }

  async readBack(replica: number, key: string, { id, content }: MemoryView): Promise<void> {
    const { memories } = await this.#cluster.call<Memories>(replica, key, "recall", { query: content, fast: true });
    if (!memories.some((memory) => memory.id === id)) this.stale++;
  }

  /** How many acknowledged writes a replica does not have, and how many it has more than once. */
  async audit(replica: number): Promise<{ lost: number; doubled: number }> {
    const result = { lost: 0, doubled: 0 };
    for (const [key, writes] of Map.groupBy(this.acknowledged, (write) => write.key)) {
      const { memories } = await this.#cluster.call<Memories>(replica, key, "list", { state: "all", match: "INC-" });
      for (const { content } of writes) {
        const copies = memories.filter((memory) => memory.content === content).length;
        if (copies !== 1) result[copies === 0 ? "lost" : "doubled"]++;
      }
    }
    return result;
  }

  /** Keeps `clients` writing and reading back while a replica is killed and started again, then the database. */
  async throughFaults(keys: readonly string[], clients: number, restartDatabase: () => void): Promise<void> {
    let running = true;
    const work = Promise.all(
      Array.from({ length: clients }, async (_, client) => {
        for (let turn = client; running; turn += clients + 1) {
          const key = keys[turn % keys.length];
          await this.readBack((turn + 1) % 2, key, await this.write(turn % 2, key, "episode"));
        }
      }),
    );
    const faults = [() => this.#cluster.kill(0), () => this.#cluster.revive(0), restartDatabase, () => {}];
    try {
      for (const fault of faults) {
        const enough = this.acknowledged.length + 2 * clients;
        while (this.acknowledged.length < enough) await Promise.race([work, Bun.sleep(20)]);
        await fault();
      }
    } finally {
      running = false;
    }
    await work;
  }
}
