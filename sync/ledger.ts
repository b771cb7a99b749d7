/**
 * What this machine knows of the folder: which file holds which version of each piece. It holds no memory's text, and
 * it can be lost: the folder is then read again.
 */
import { rmSync } from "node:fs";
import { basename } from "node:path";
import { openSqlite, type Sqlite, type SqliteValue } from "../platform/sqlite.ts";
import { type Piece, weightOf } from "./pieces.ts";

const SCHEMA = `
  pragma journal_mode = wal;
  pragma synchronous = normal;
  create table if not exists facts (name text primary key, value text);
  create table if not exists files (id integer primary key, name text unique, state text);
  create table if not exists pieces (
    subject text, part text, file int, digest text, detail text, weight int, needed int,
    primary key (subject, part, file)
  ) without rowid;
  create index if not exists pieces_by_file on pieces (file);
  create table if not exists unsettled (subject text unique, postponed int);
  create index if not exists unsettled_by_urgency on unsettled (postponed);
  create table if not exists waiting (uid text, links text, primary key (uid, links)) without rowid;`;

export interface FileState {
  readonly id: number;
  readonly name: string;
  /** As it was when it was last read or written. */
  bytes?: number;
  modified?: number;
  /** All of it is in the store, but for what is kept out. */
  merged?: boolean;
  /** Since when it is gone or damaged. */
  lost_at?: number;
  problem?: string;
  holds_kept_out?: boolean;
  holds_purged?: boolean;
  /** A session's digest keeps no history, so nothing tells whether an earlier version quoted what is purged later. */
  holds_old_digest?: boolean;
  /** Of all its pieces, and of those for which it is the file that counts. */
  weight: number;
  needed: number;
}

/** A piece as one file holds it. Of the files that hold the store's version, the latest is `needed`. */
export interface Held extends Piece {
  file: number;
  needed: 0 | 1;
}

export interface KnownDevice {
  name: string;
  last_seen: string;
  /** It has left, and its files up to this number are for the others to take over. */
  left_after?: number;
}

interface Facts {
  /** What the ledger is true for: which store, and which projects are kept out. */
  basis: string;
  /** How far the change log has been noted. */
  position: number;
  /** The number of this device's latest file. */
  written: number;
  /** A purge was noted, and the files that hold old digests have not been replaced yet. */
  purged: boolean;
  details_sent_at: number;
  synced_at: number;
  /** Why the last round failed, and whether the person was told. */
  failure: { message: string; told: boolean } | null;
  devices: Record<string, KnownDevice>;
}

export function removeLedger(path: string): void {
  for (const ending of ["-wal", "-shm", ""]) rmSync(path + ending, { force: true });
}

/** Earliest first, by an order on which all devices agree. */
export function byAge(one: { name: string }, other: { name: string }): number {
  return basename(one.name) < basename(other.name) ? -1 : 1;
}

export class Ledger {
  readonly #sql: Sqlite;
  readonly #files = new Map<number, FileState>();
  /** The files whose needed weight must be added up again. */
  readonly #reweigh = new Set<number>();

  constructor(path: string) {
    this.#sql = openSqlite(path);
    try {
      this.#sql.exec(SCHEMA);
      this.#loadFiles();
    } catch (error) {
      this.close();
      throw error;
    }
  }

  close(): void {
    this.#sql.close();
  }

  /** All of `work` is kept, or none. */
  atomically(work: () => void): void {
    this.#sql.exec("begin");
    try {
      work();
      for (const id of this.#reweigh) {
        const [file, sum] = [
          this.#files.get(id),
          "select total(weight) as value from pieces where file = ? and needed",
        ];
        if (file) this.update(file, { needed: this.#column<number>(sum, id)[0] });
      }
      this.#reweigh.clear();
      this.#sql.exec("commit");
    } catch (error) {
      this.#sql.exec("rollback");
      throw error;
    }
  }

  get<Name extends keyof Facts>(name: Name): Facts[Name] | undefined {
    const [value] = this.#column<string>("select value from facts where name = ?", name);
    return value === undefined ? undefined : JSON.parse(value);
  }

  set<Name extends keyof Facts>(name: Name, value: Facts[Name]): void {
    this.#sql.query("replace into facts values (?, ?)", name, JSON.stringify(value));
  }

  /** Forgets what the files hold, so that each is read again. */
  clear(): void {
    this.#sql.exec("delete from pieces; delete from files; delete from unsettled; delete from waiting");
    this.#files.clear();
  }

  files(): FileState[] {
    return [...this.#files.values()].sort(byAge);
  }

  file(id: number): FileState {
    return this.#files.get(id) as FileState;
  }

  addFile(name: string): FileState {
    const [id] = this.#column<number>("insert into files (name, state) values (?, '{}') returning id as value", name);
    const file = { id, name, weight: 0, needed: 0 };
    this.#files.set(id, file);
    this.update(file, {});
    return file;
  }

  update(file: FileState, changes: Partial<FileState>): void {
    this.#sql.query("update files set state = ? where id = ?", JSON.stringify(Object.assign(file, changes)), file.id);
  }

  /** What the file was needed for is compared again. */
  dropPieces(file: FileState): void {
    this.unsettle(this.neededIn(file).map(({ subject }) => subject));
    this.#sql.query("delete from pieces where file = ?", file.id);
    this.update(file, { weight: 0, needed: 0 });
  }

  dropFile(file: FileState): void {
    this.dropPieces(file);
    this.#sql.query("delete from files where id = ?", file.id);
    this.#files.delete(file.id);
  }

  addPieces(file: FileState, pieces: readonly Piece[]): void {
    for (const { subject, part, digest, detail, weight } of pieces) {
      this.#sql.query(
        "replace into pieces values (?, ?, ?, ?, ?, ?, 0)",
        subject,
        part,
        file.id,
        digest,
        detail,
        weight,
      );
    }
    this.update(file, { weight: weightOf(pieces) });
  }

  held(subject: string): Held[] {
    return this.#sql.query<Held>("select * from pieces where subject = ?", subject);
  }

  neededIn(file: FileState): Held[] {
    return this.#sql.query<Held>("select * from pieces where file = ? and needed", file.id);
  }

  /** Names the one file that counts for a piece, or none. */
  rely({ subject, part }: Pick<Piece, "subject" | "part">, file: number | null): void {
    const flip = `update pieces set needed = not needed
      where subject = ? and part = ? and needed != (file is ?) returning file as value`;
    for (const id of this.#column<number>(flip, subject, part, file)) this.#reweigh.add(id);
  }

  /** Notes that the store and the folder may differ on these subjects. */
  unsettle(subjects: Iterable<string>): void {
    const upsert = "insert into unsettled values (?, 0) on conflict (subject) do update set postponed = 0";
    for (const subject of subjects) this.#sql.query(upsert, subject);
  }

  /** In the order in which they were noted. */
  unsettled(withPostponed: boolean): string[] {
    const select = "select subject as value from unsettled where postponed <= ? order by +rowid";
    return this.#column<string>(select, Number(withPostponed));
  }

  postpone(subject: string): void {
    this.#sql.query("update unsettled set postponed = 1 where subject = ?", subject);
  }

  settle(subject: string): void {
    this.#sql.query("delete from unsettled where subject = ?", subject);
  }

  /** Keeps a `links` record until a memory that it names arrives. */
  wait(uid: string, links: string): void {
    this.#sql.query("replace into waiting values (?, ?)", uid, links);
  }

  waitingFor(uid: string): string[] {
    return this.#column<string>("select links as value from waiting where uid = ?", uid);
  }

  arrived(uid: string): void {
    this.#sql.query("delete from waiting where uid = ?", uid);
  }

  #loadFiles(): void {
    for (const state of this.#column<string>("select state as value from files")) {
      const file: FileState = JSON.parse(state);
      this.#files.set(file.id, file);
    }
  }

  #column<Value>(sql: string, ...values: SqliteValue[]): Value[] {
    return this.#sql.query<{ value: Value }>(sql, ...values).map(({ value }) => value);
  }
}
