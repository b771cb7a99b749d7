import type { Fields } from "./fields.ts";

/** A database file, open for reading. */
export interface Tables extends Disposable {
  has(table: string): boolean;
  rows(table: string): Iterable<Fields>;
}
