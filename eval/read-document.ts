import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { parse } from "yaml";
import { codeOf, MemoryError, messageOf } from "../core/errors.ts";
import { filledLines } from "../platform/lines.ts";

const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  ERR_ENCODING_INVALID_ENCODED_DATA: "it is not saved as UTF-8",
};

function parseLines(text: string): unknown[] {
  return filledLines(text).map(({ line, text }) => {
    try {
      return JSON.parse(text);
    } catch {
      throw new Error(`line ${line} is not JSON`);
    }
  });
}

function parseText(name: string, text: string): unknown {
  if (/\.(jsonl|ndjson)$/i.test(name)) return parseLines(text);
  if (/\.json$/i.test(name)) return JSON.parse(text);
  // Every scalar stays text, so that the expected version 1.10 does not become the number 1.1.
  return parse(text, { schema: "failsafe" });
}

/** Reads YAML, JSON or JSON Lines, gzipped or not, and hands it to `interpret`. A fault in either names the file. */
export function readDocument<T>(path: string, remedy: string, interpret: (document: unknown) => T): T {
  try {
    const file = readFileSync(path);
    const bytes = path.endsWith(".gz") ? gunzipSync(file) : file;
    const text = new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8", { fatal: true }).decode(
      bytes,
    );
    return interpret(parseText(path.replace(/\.gz$/, ""), text));
  } catch (error) {
    const code = codeOf(error) ?? "";
    const cause = CAUSES[code] ?? messageOf(error).split("\n")[0].replace(/[.:]$/, "");
    throw new MemoryError(code === "ENOENT" ? "not_found" : "refused", `Cannot read ${path}: ${cause}. ${remedy}`);
  }
}
