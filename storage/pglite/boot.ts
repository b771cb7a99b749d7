import { fsyncSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { type Extension, PGlite } from "@electric-sql/pglite";
import { readAsset } from "../../platform/assets.ts";
import { syncFolder } from "../../platform/disk.ts";

/** The parts of PGlite's Emscripten module that we reach into. They are internal: the version is pinned, and tests cover both. */
interface Internals {
  pg_extensions: Record<string, Promise<Blob>>;
  NODEFS: {
    stream_ops: { fsync?(stream: { nfd?: number; node: { isFolder: boolean } }): number };
    tryFSOperation(operation: () => number): number;
    realPath(node: unknown): string;
  };
}

const SETTINGS = [
  // The default, fdatasync, is a stub in this build.
  "wal_sync_method=fsync",
  // The indexes that matter are in our own memory, and the system caches the files.
  "shared_buffers=8MB",
  // A checkpoint then gives the log's space back, but for the segment in use.
  "wal_recycle=off",
  "wal_init_zero=off",
  "min_wal_size=32MB",
  "max_wal_size=64MB",
  // There are no statistics to plan by, and every statement of ours has an index.
  "enable_seqscan=off",
  "plan_cache_mode=force_generic_plan",
];

const EMPTY_MODULE = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);
const INITIAL_MEMORY = 128 * 2 ** 20;

/** Starts PostgreSQL on a directory, with pgvector and real syncs. `fresh` first fills it with an empty database. */
export async function boot(dataDir: string, { fresh = false } = {}): Promise<PGlite> {
  return PGlite.create({
    // Without the scheme, PGlite would read a path such as "memory://…" as one of its own.
    dataDir: `file://${dataDir}`,
    pgliteWasmModule: await WebAssembly.compile(readAsset("pglite.wasm")),
    // A fresh database is unpacked, so initdb never runs. Given no module, PGlite would still go looking for it.
    initdbWasmModule: new WebAssembly.Module(EMPTY_MODULE),
    initialMemory: INITIAL_MEMORY,
    fsBundle: new Blob([readAsset("pglite.data")]),
    loadDataDir: fresh ? new Blob([gunzipSync(readAsset("pgdata.tar.gz"))]) : undefined,
    // -F turns fsync off.
    startParams: [
      ...PGlite.defaultStartParams.filter((flag) => flag !== "-F"),
      ...SETTINGS.flatMap((setting) => ["-c", setting]),
    ],
    extensions: { vector: beforeRun("vector", addVector), fsync: beforeRun("fsync", addFsync) },
  });
}

function beforeRun(name: string, patch: (module: Internals) => void): Extension {
  return {
    name,
    setup: async (_, options) => ({ emscriptenOpts: { ...options, preRun: [...options.preRun, patch] } }),
  };
}

/** PGlite streams an extension from a path, which an embedded file does not have. */
function addVector(module: Internals): void {
  module.pg_extensions.vector = Promise.resolve(new Blob([gunzipSync(readAsset("vector.tar.gz"))]));
}

/** PGlite's file layer has no fsync of its own. Windows refuses to sync a folder's descriptor, and PostgreSQL would panic. */
function addFsync({ NODEFS }: Internals): void {
  NODEFS.stream_ops.fsync = (stream) =>
    NODEFS.tryFSOperation(() => {
      if (stream.node.isFolder || stream.nfd === undefined) syncFolder(NODEFS.realPath(stream.node));
      else fsyncSync(stream.nfd);
      return 0;
    });
}
