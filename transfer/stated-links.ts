import type { TransferRecord } from "../core/records.ts";
import { IMPORT_LIMITS } from "./limits.ts";

function folded(name: string): string {
  return name.normalize().trim().toLowerCase().replace(/\.md$/, "");
}

/** Links by name between the records of one import. A name may come before or after the links to it, or never. */
export class StatedLinks {
  readonly #uids = new Map<string, string>();
  readonly #targets = new Map<string, readonly string[]>();
  #overflowed = false;

  /** Whether some were dropped to stay within the limit. */
  get overflowed(): boolean {
    return this.#overflowed;
  }

  add(uid: string, names: readonly string[], targets: readonly string[]): void {
    this.#overflowed ||= this.#uids.size + this.#targets.size >= IMPORT_LIMITS.statedLinks;
    if (this.#overflowed) return;
    for (const name of names.map(folded)) if (!this.#uids.has(name)) this.#uids.set(name, uid);
    if (targets.length > 0) this.#targets.set(uid, targets.map(folded));
  }

  *records(): Generator<TransferRecord> {
    for (const [uid, names] of this.#targets) {
      const targets = new Set(names.flatMap((name) => this.#uids.get(name) ?? []));
      targets.delete(uid);
      if (targets.size > 0) yield { type: "links", uid, edges: [...targets].map((target) => [target, "stated", 1]) };
    }
  }
}
