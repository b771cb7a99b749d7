import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { namesIn, put } from "./files.ts";

/** Carries each machine's copy of a folder to the others: late, in any order, twice, or cut off. */
export class Carrier {
  readonly #folders: string[];
  /** What each copy held when the carrier last touched it. */
  readonly #seen: Set<string>[];
  readonly #deleted = new Set<string>();
  /** Without `bytes`, a deletion. */
  readonly #errands: { to: number; name: string; bytes?: Buffer }[] = [];

  constructor(folders: string[]) {
    this.#folders = folders;
    this.#seen = folders.map((folder) => new Set(namesIn(folder)));
  }

  /** Does one of its errands. One that is cut off or repeated stays to be done again. */
  step(choice: number, manner: "whole" | "cut" | "repeat"): void {
    this.#scan();
    const at = choice % this.#errands.length;
    if (!this.#errands[at]) return;
    const { to, name, bytes } = this.#errands[at];
    if (manner === "whole") this.#errands.splice(at, 1);
    if (!bytes) {
      rmSync(join(this.#folders[to], name), { force: true });
      this.#seen[to].delete(name);
      return;
    }
    put(this.#folders[to], name, manner === "cut" ? bytes.subarray(0, choice % bytes.length) : bytes);
    this.#seen[to].add(name);
    // A file may arrive after its deletion. A carrier puts that right in the end.
    if (this.#deleted.has(name)) this.#errands.push({ to, name });
  }

  /** Does all its errands, and says whether there were any. */
  finish(): boolean {
    this.#scan();
    const hadWork = this.#errands.length > 0;
    while (this.#errands.length > 0) this.step(0, "whole");
    return hadWork;
  }

  #scan(): void {
    for (const [from, folder] of this.#folders.entries()) {
      const present = new Set(namesIn(folder));
      for (const name of present.symmetricDifference(this.#seen[from])) {
        const bytes = present.has(name) ? readFileSync(join(folder, name)) : undefined;
        if (!bytes) this.#deleted.add(name);
        for (const to of this.#folders.keys()) if (to !== from) this.#errands.push({ to, name, bytes });
      }
      this.#seen[from] = present;
    }
  }
}
