import type { Edge } from "../model/edge.ts";
import type { Memory, Revision } from "../model/memory.ts";

export interface Project {
  readonly name: string;
  /** `remote:…`, `commit:…` or `path:…`: what a folder is recognised by. */
  readonly aliases: readonly string[];
  /** What other stores know it by, whatever it is called. Projects that were merged have several. */
  readonly uids: readonly string[];
  /** The stamp of its last rename, merge or link; 0 while it has its folder's name. */
  readonly named_at: number;
}

/** A session for which capture was turned off. */
export interface OptOut {
  readonly session: string;
  /** While it is closed, nothing of it is captured. */
  readonly closed: boolean;
  /** When it was closed, or opened again. What was said before stays out. */
  readonly since: number;
}

/** A revision without its text, which may be large. */
export interface RevisionEntry extends Omit<Revision, "content"> {
  readonly id: number;
  /** SHA-256 of the text. With `written_at`, it identifies the revision. */
  readonly digest: string;
  readonly bytes: number;
  /** Of the commit that stored it. */
  readonly position: number;
}

/** What remains of a purged memory. */
export interface Tombstone {
  readonly uid: string;
  readonly digests: readonly string[];
  readonly purged_at: number;
}

/** The small tables of a space, which are held whole. */
export interface Catalog {
  projects: Map<string, Project>;
  /** The days (YYYY-MM-DD, in order) on which each project was used. `WHOLE_SPACE` stands for any. */
  activity: Map<string, readonly string[]>;
  tombstones: Map<string, Tombstone>;
  optOuts: Map<string, OptOut>;
}

export const WHOLE_SPACE = "";

/** Where a space's change log ends. */
export interface Head {
  position: number;
  nextId: number;
  /** Changes when the log is rewritten, as by restoring a server's backup. What was read in another era is void. */
  era?: number;
}

/** What the commits in a stretch of the change log touched. */
export interface Touched {
  /** Added, changed or removed. */
  memories: number[];
  /** Those of them with new vectors. */
  embedded: number[];
  /** Those whose edges were replaced. */
  relinked: number[];
  /** Those whose history grew. */
  revised: number[];
  /** The uids of new tombstones. */
  buried: string[];
  /** The sessions whose opt-outs changed. */
  optedOut: string[];
  catalog: boolean;
}

/** One commit. A null value deletes its key. */
export interface Changes {
  memories: Map<number, Memory>;
  /** Ids that did not exist before, so nothing of theirs needs replacing. */
  added: Set<number>;
  /** Memories of which only the last access and the recall count changed. */
  usage: Map<number, Memory>;
  vectors: Map<number, readonly Float32Array[]>;
  /** Revisions to add. One that is there already keeps the earlier `replaced_at`. */
  history: Map<number, readonly Revision[]>;
  edges: Map<number, readonly Edge[]>;
  removed: Set<number>;
  projects: Map<string, Project | null>;
  activity: Map<string, readonly string[] | null>;
  tombstones: Map<string, Tombstone>;
  optOuts: Map<string, OptOut>;
  bookmarks: Map<string, unknown>;
}

/** Lets a retried request get its first reply. */
export interface Receipt {
  requestId: string;
  reply: unknown;
}

/** The model that the stored vectors came from. */
export interface VectorModel {
  model: string;
  width: number;
}

/** The truth. Everything else is derived from it. Reads made inside `exclusively` join its transaction. */
export interface Store {
  /** Runs `work` in a transaction that holds the space's lock. Resolves once the commit is on disk. */
  exclusively<T>(space: string, work: (head: Head) => Promise<T>): Promise<T>;
  /** Only inside `exclusively`. `head` is the head after this commit. */
  commit(space: string, commit: { changes: Changes; head: Head; model: string; receipt?: Receipt }): Promise<void>;
  receipt(space: string, requestId: string): Promise<Receipt | undefined>;

  spaces(): Promise<string[]>;
  head(space: string): Promise<Head>;
  /** What changed after `from`, up to `to`; undefined if the log no longer reaches back that far. */
  touched(space: string, from: number, to: number): Promise<Touched | undefined>;

  /** The ids of a space in order: all, or a page of them. */
  ids(space: string, page?: { after: number; limit: number }): Promise<number[]>;
  memories(space: string, ids: readonly number[]): Promise<Memory[]>;
  vectors(space: string, ids: readonly number[], model: string): Promise<Map<number, Float32Array[]>>;
  /** The history of these memories, or of all: by id, then oldest first. */
  revisions(space: string, ids: readonly number[] | "all"): Promise<RevisionEntry[]>;
  /** The text of each; undefined for one that was purged meanwhile. */
  revisionTexts(space: string, entries: readonly RevisionEntry[]): Promise<(string | undefined)[]>;
  /** The edges that these memories own. */
  edgesFrom(space: string, ids: readonly number[]): Promise<Edge[]>;
  /** The edges at either end of which they are. */
  edgesAt(space: string, ids: readonly number[]): Promise<Edge[]>;
  catalog(space: string): Promise<Catalog>;
  /** Small state that may be lost without harm, such as how far a transcript was read. Not in snapshots. */
  bookmark(space: string, key: string): Promise<unknown>;
  bookmarks(space: string, prefix: string): Promise<Map<string, unknown>>;
}
