import type { Graph } from "../model/edge.ts";
import type { Scanner } from "../search/scanner.ts";
import type { Directory } from "./directory.ts";
import type { Embedder, Reranker } from "./models.ts";
import type { Store, VectorModel } from "./store.ts";

export interface Clock {
  now(): number;
}

/** Keeps a space's search index between runs. What it returns is of this store, model and program, or nothing. */
export interface IndexCache {
  read(space: string): { position: number; bytes: Uint8Array } | undefined;
  write(space: string, position: number, bytes: Uint8Array): void;
}

/** What is known of the bytes that a purge left behind. */
export interface Erased {
  /** They are still being cleared from our own files. */
  erasing: boolean;
  /** The places that may hold a copy just now. */
  not_cleared: string[];
}

/** Clears what purged text left behind in files, which the engine knows nothing of. */
export interface Eraser {
  /** Runs `purge`, and sets about erasing. It waits for that if it is told to, or if the store is small. */
  around(purge: () => Promise<void>, wait: boolean): Promise<Erased>;
}

/** What only this machine's disk can tell about a project's folder. */
export interface Folders {
  exists(path: string): boolean;
  /** The first commit of the repository in a folder. `remote` is what the folder has now, so the answer can be kept. */
  rootCommit(folder: string, remote: string): Promise<string | undefined>;
  /** The files that recent commits moved, each with its latest path. */
  moves(folder: string): Promise<ReadonlyMap<string, string>>;
}

/** All that the engine is handed. */
export interface Ports {
  store: Store;
  directory: Directory;
  /** The model of the stored vectors. Nothing is embedded while the embedder is another. */
  vectorModel: VectorModel;
  embedder: Embedder;
  reranker: Reranker;
  clock: Clock;
  folders: Folders;
  createScanner(width: number): Scanner;
  createGraph(space: string): Graph;
  /** No other process writes to the store, so a loaded space is never behind it. */
  soleWriter?: boolean;
  cache?: IndexCache;
  eraser: Eraser;
  /** The most memories to keep loaded. Past it, the spaces used longest ago are dropped. */
  capacity: number;
  onLoad?(space: string): void;
  onCommit?(space: string): void;
  /** A fault in work that no caller waits for. */
  onFault(action: string, error: unknown): void;
}
