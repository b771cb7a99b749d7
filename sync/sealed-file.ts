/**
 * A file in the folder is an ordinary snapshot, gzipped and then encrypted with `age`. The recipient is as secret as the
 * identity, so a file that opens was written by one of the person's own machines.
 */
import { promisify } from "node:util";
import { gunzip, gzip } from "node:zlib";
import { codeOf, MemoryError, messageOf } from "../core/errors.ts";
import type { TransferRecord } from "../core/model/records.ts";
import { giveWay } from "../core/queue.ts";
import { readLines } from "../platform/lines.ts";
import { readSnapshot, writeSnapshot } from "../transfer/snapshot.ts";
import type { SyncKey } from "./membership.ts";

/** What the snapshot's first line says of the device that wrote it. */
export type Sender = { device: string; written_at: string; leaving?: boolean };

export interface Contents {
  sender: Sender;
  records: TransferRecord[];
}

/** Encryption runs on the daemon's one thread, so other work gets a turn after this many bytes. */
const CHUNK = 262_144;

export async function seal({ sender, records }: Contents, [{ identity }]: readonly SyncKey[]): Promise<Uint8Array> {
  const { Encrypter, identityToRecipient } = await import("age-encryption");
  const text = (await Array.fromAsync(writeSnapshot(records, sender))).join("");
  const encrypter = new Encrypter();
  encrypter.addRecipient(await identityToRecipient(identity));
  return whole(await encrypter.encrypt(inChunks(await promisify(gzip)(text, { level: 3 }))));
}

/** The contents, or what is wrong with the file. Nothing of a file is used unless all of it is sound. */
export async function unseal(bytes: Uint8Array, keys: readonly SyncKey[]): Promise<Contents | { problem: string }> {
  const { Decrypter } = await import("age-encryption");
  const decrypter = new Decrypter();
  for (const { identity } of keys) decrypter.addIdentity(identity);
  try {
    const text = (await promisify(gunzip)(await whole(await decrypter.decrypt(inChunks(bytes))))).toString();
    const read = await Array.fromAsync(readSnapshot(readLines([text])));
    return { sender: JSON.parse(text.slice(0, text.indexOf("\n"))), records: read.map(({ record }) => record) };
  } catch (error) {
    if (error instanceof MemoryError && codeOf(error) === "mismatch") return { problem: PROBLEMS.newer };
    return { problem: /no identity matched/.test(messageOf(error)) ? PROBLEMS.otherKey : PROBLEMS.damaged };
  }
}

/** Each follows a file's name. */
export const PROBLEMS = {
  absent: "has not been downloaded. Tell the carrier to keep the folder on this machine",
  damaged:
    "is cut off or was altered, and is not used. The carrier may still be copying it. If not, its device replaces it at its next sync; if that device is gone, delete the file",
  otherKey:
    "does not open with this machine's key. If the folder was started on two machines, run `memory sync init` again on each. If not, the file was altered or is a stranger's: delete it",
  newer: "was written by a newer release. Upgrade memory on this machine",
};

function inChunks(bytes: Uint8Array): ReadableStream<Uint8Array> {
  let at = 0;
  return new ReadableStream({
    async pull(controller) {
      if (at >= bytes.length) return controller.close();
      if (at > 0) await giveWay();
      controller.enqueue(bytes.subarray(at, at + CHUNK));
      at += CHUNK;
    },
  });
}

async function whole(stream: ReadableStream<Uint8Array>): Promise<Uint8Array> {
  return new Uint8Array(await new Response(stream).arrayBuffer());
}
