/** The thread that builds the new database of a rebuild, so that the daemon's own thread goes on answering. */
import { parentPort, workerData } from "node:worker_threads";
import { messageOf } from "../../core/errors.ts";
import { syncTree } from "../../platform/disk.ts";
import { lowerThreadPriority } from "../../platform/worker.ts";
import { boot } from "./boot.ts";

/** Statements, of which one may read `blob`; or an order to make all so far durable, and perhaps to close. */
export type Order = { sql: string; blob?: Uint8Array<ArrayBuffer> } | { sync: true; close?: true };

const path: string = workerData;
lowerThreadPriority();
const booted = boot(path, { fresh: true });
booted.catch(() => {});

async function carryOut(order: Order): Promise<void> {
  const pglite = await booted;
  if ("sql" in order) return void (await pglite.exec(order.sql, { blob: order.blob && new Blob([order.blob]) }));
  await (order.close ? pglite.close() : pglite.exec("checkpoint"));
  await syncTree(path);
}

parentPort?.on("message", (order: Order) =>
  carryOut(order).then(
    () => parentPort?.postMessage({}),
    (error: unknown) => parentPort?.postMessage({ error: messageOf(error) }),
  ),
);
