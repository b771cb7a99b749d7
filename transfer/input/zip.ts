import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { crc32, createInflateRaw } from "node:zlib";
import type { Entry } from "yauzl";
import { codeOf, MemoryError } from "../../core/errors.ts";
import { IMPORT_LIMITS, tooLargeUnpacked, unpackedLimit } from "../limits.ts";
import { inflated, type Source } from "./source.ts";

function unreadable(cause: string = "is cut off or damaged. Download it again"): MemoryError {
  return new MemoryError("refused", `the zip archive ${cause}.`);
}

/** The file whose data begins at `start`. Its own stream, unlike yauzl's, outlives the archive and checks the CRC. */
function memberOf(path: string, name: string, entry: Entry, start: number | undefined): Source {
  const size = entry.compressedSize;
  async function* packed(): AsyncGenerator<Uint8Array> {
    if (entry.isEncrypted()) throw unreadable("is encrypted. Unpack it first");
    if (!entry.canDecodeFileData()) throw unreadable("is not compressed with Deflate. Unpack it first");
    if (start === undefined) throw unreadable();
    if (size > 0) yield* createReadStream(path, { start, end: start + size - 1 });
  }
  const stored = { name, size, bytes: packed };
  async function* bytes(): AsyncGenerator<Uint8Array> {
    let checksum = 0;
    for await (const chunk of (entry.compressionMethod === 0 ? stored : inflated(stored, createInflateRaw)).bytes()) {
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
    if (checksum !== entry.crc32) throw unreadable();
  }
  return { name, size, bytes };
}

/**
 * A zip archive's files, each read in place when asked for. An export is mostly images and can be gigabytes, so it
 * is neither loaded nor unpacked, and no name in it ever reaches the file system.
 */
export async function zipMembers(path: string): Promise<Source[]> {
  const { openPromise } = await import("yauzl");
  const limit = unpackedLimit((await stat(path)).size);
  const members: Source[] = [];
  let unpacked = 0;
  try {
    // macOS writes names in UTF-8 without saying so, and yauzl would read those as CP437.
    const zip = await openPromise(path, { decodeStrings: false, validateEntrySizes: false });
    if (zip.entryCount > IMPORT_LIMITS.archivedFiles) {
      zip.close();
      throw unreadable("lists too many files. Unpack it first");
    }
    for await (const entry of zip.eachEntry()) {
      unpacked += entry.uncompressedSize;
      if (unpacked > limit) throw tooLargeUnpacked();
      const name = entry.fileNameRaw.toString().replaceAll("\\", "/");
      const header = await zip.readLocalFileHeaderPromise(entry, { minimal: true }).catch(() => undefined);
      if (!name.endsWith("/")) members.push(memberOf(path, name, entry, header?.fileDataStart));
    }
  } catch (error) {
    throw error instanceof MemoryError || codeOf(error)?.match(/^E[A-Z]+$/) ? error : unreadable();
  }
  return members;
}
