import type { TransferRecord } from "../core/model/records.ts";
import type { RawEntry } from "./format.ts";
import { IMPORT_LIMITS } from "./limits.ts";

function folded(name: string): string {
  return name.normalize().trim().toLowerCase().replace(/\.md$/, "");
}

/** Links by name between the records of one import. A name may come before or after the links to it, or never. */
export class StatedLinks {
  readonly #uids = new Map<string, string>();
  readonly #targets = new Map<string, { linksTo: readonly string[]; replacedBy?: string }>();
  #overflowed = false;

  /** Whether some were dropped to stay within the limit. */
  get overflowed(): boolean {
    return this.#overflowed;
  }

  add(uid: string, { names = [], linksTo = [], replacedBy }: RawEntry): void {
    this.#overflowed ||= this.#uids.size + this.#targets.size >= IMPORT_LIMITS.statedLinks;
    if (this.#overflowed) return;
    for (const name of names.map(folded)) if (!this.#uids.has(name)) this.#uids.set(name, uid);
    if (linksTo.length > 0 || replacedBy) this.#targets.set(uid, { linksTo, replacedBy });
  }

  *records(): Generator<TransferRecord> {
    for (const [uid, { linksTo, replacedBy }] of this.#targets) {
      const otherNamed = (name: string): string[] => {
        const other = this.#uids.get(folded(name));
        return other === undefined || other === uid ? [] : [other];
      };
      const targets = [...new Set(linksTo.flatMap(otherNamed))];
      const [superseded_by] = replacedBy ? otherNamed(replacedBy) : [];
      if (targets.length === 0 && !superseded_by) continue;
      yield { type: "links", uid, superseded_by, edges: targets.map((target) => [target, "stated", 1]) };
    }
  }
}
