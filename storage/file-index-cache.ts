import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { sha256 } from "../core/hashes.ts";
import type { IndexCache } from "../core/ports/ports.ts";
import { removeDrafts, replaceFile } from "../platform/disk.ts";

/** The hash of what the index was derived from, its position in the change log, and its checksum. */
const TRAILER = { validity: 64, position: 8, checksum: 4 };
const TRAILER_BYTES = TRAILER.validity + TRAILER.position + TRAILER.checksum;

/** One file for each space. Deleting any of them costs only a slower start. */
export class FileIndexCache implements IndexCache {
  readonly #folder: string;
  readonly #validity: string;

  /** A file that was written under another `validity` (store epoch, model, program) is ignored. */
  constructor(folder: string, validity: string) {
    this.#folder = folder;
    this.#validity = sha256(validity);
  }

  read(space: string): { position: number; bytes: Uint8Array } | undefined {
    try {
      const file = readFileSync(this.#pathOf(space));
      const [bytes, trailer] = [file.subarray(0, -TRAILER_BYTES), file.subarray(-TRAILER_BYTES)];
      if (trailer.toString("latin1", 0, TRAILER.validity) !== this.#validity) return undefined;
      if (trailer.readUInt32LE(TRAILER.validity + TRAILER.position) !== crc32(bytes)) return undefined;
      return { position: trailer.readDoubleLE(TRAILER.validity), bytes };
    } catch {
      return undefined;
    }
  }

  write(space: string, position: number, bytes: Uint8Array): void {
    const trailer = Buffer.alloc(TRAILER_BYTES);
    trailer.writeUInt32LE(crc32(bytes), trailer.writeDoubleLE(position, trailer.write(this.#validity, "latin1")));
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    removeDrafts(this.#folder);
    replaceFile(this.#pathOf(space), Buffer.concat([bytes, trailer]));
  }

  clear(): void {
    rmSync(this.#folder, { recursive: true, force: true });
  }

  #pathOf(space: string): string {
    return join(this.#folder, `${sha256(space).slice(0, 32)}.index`);
  }
}
