import { basename, dirname } from "node:path";
import type { LeftOut } from "../adapter.ts";

/** A damaged file may have a new kind on every line. */
const MOST_KINDS = 20;

/** Counts what could not be read of one file, and reports it when the reading ends. */
export class Unread implements Disposable {
  readonly #name: string;
  readonly #leftOut: LeftOut | undefined;
  readonly #counts = new Map<string, { what: string; kind?: string; count: number }>();

  constructor(file: string, leftOut: LeftOut | undefined) {
    // Some clients give every session's file one name, in a folder of its own.
    this.#name = /\d/.test(basename(file)) ? basename(file) : `${basename(dirname(file))}/${basename(file)}`;
    this.#leftOut = leftOut;
  }

  damaged(): void {
    this.#add("lines that are not JSON, in");
  }

  tooLong(): void {
    this.#add("lines that are too long to be talk, in");
  }

  unknown(kind: unknown): void {
    const name = typeof kind === "string" && this.#counts.size < MOST_KINDS ? kind.slice(0, 60) : "other";
    this.#add("entries of a kind that this release does not know, in", name);
  }

  version(found: unknown, known: number): void {
    if (typeof found === "number" && found > known)
      this.#leftOut?.("anything that is new in files of a later version", `${this.#name} (version ${found})`);
  }

  #add(what: string, kind?: string): void {
    const key = `${what} ${kind}`;
    this.#counts.set(key, { what, kind, count: (this.#counts.get(key)?.count ?? 0) + 1 });
  }

  [Symbol.dispose](): void {
    for (const { what, kind, count } of this.#counts.values())
      this.#leftOut?.(what, `${this.#name} (${count}${kind ? ` × ${kind}` : ""})`);
  }
}
