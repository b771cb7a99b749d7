/** Reads a history's files a piece at a time, so that size costs no memory and damage costs only its own piece. */
import zlib from "node:zlib";
import { linesOfFile } from "../../platform/file-lines.ts";
import { collecting } from "../../platform/process.ts";
import { decodeText } from "../../transfer/input/decode.ts";
import { readJson } from "../../transfer/input/json-items.ts";
import { fileSource, headOf, inflated } from "../../transfer/input/source.ts";
import { objectIn, parsedIn } from "../fields.ts";
import type { Unread } from "./unread.ts";

export type Line = Record<string, unknown>;

const LISTS = new Set(["messages", "requests"]);
const START_BYTES = 65_536;

/** The objects of a JSON Lines file from a byte offset on, each with its own offset. */
export async function* jsonLinesIn(
  file: string,
  unread?: Unread,
  from = 0,
): AsyncGenerator<{ line: Line; start: number }> {
  for await (const { text, start, isTooLong } of linesOfFile(file, from)) {
    const line = parsedIn(text.trimStart());
    if (line) yield { line, start };
    else if (isTooLong) unread?.tooLong();
    else if (text.trim() !== "") unread?.damaged();
  }
}

/** The same for any JSON file, packed or not. Of one object with a list of messages: its other fields, then each message. */
export async function* jsonObjectsIn(file: string, unread?: Unread): AsyncGenerator<{ line: Line; start: number }> {
  const stored = await fileSource(file);
  const source = file.endsWith(".zst") ? inflated(stored, zlib.createZstdDecompress) : stored;
  const beginning = (await headOf(source, START_BYTES)).toString().trimStart();
  let opening: Line | undefined;
  for await (const event of readJson(collecting(decodeText(source, { strict: false })), beginning, LISTS)) {
    if ("error" in event) unread?.damaged();
    else {
      if (event.wrapper !== opening && Object.keys(event.wrapper).length > 0) yield { line: event.wrapper, start: 0 };
      opening = event.wrapper;
      if ("value" in event) yield { line: objectIn(event.value), start: 0 };
    }
  }
}

/** Only a plain file of lines can be read on from an offset. Any other is read from its start. */
export function objectsIn(file: string, unread?: Unread, from = 0): AsyncGenerator<{ line: Line; start: number }> {
  return file.endsWith(".jsonl") ? jsonLinesIn(file, unread, from) : jsonObjectsIn(file, unread);
}
