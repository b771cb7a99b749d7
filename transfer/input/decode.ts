import { MemoryError } from "../../core/errors.ts";
import { headOf, type Source } from "./source.ts";

/** Byte order marks, in hex. A file that starts with one has said what it is. */
const MARKS = { efbbbf: "utf-8", fffe: "utf-16le", feff: "utf-16be" };

const LIKELY_ENCODINGS =
  "windows-1252 (Western European), windows-1250 (Central European), windows-1251 (Cyrillic), windows-1253 (Greek), " +
  "shift_jis, gbk, euc-kr or utf-16le";

export interface DecodeOptions {
  /** For a file with no byte order mark. The default is UTF-8. */
  readonly encoding?: string;
  /** Without it, bad bytes become U+FFFD, which will do only for a look at a file that may not be text. */
  readonly strict: boolean;
}

/** The refusal of bytes that are not text in the encoding that they were read in. */
export function wrongEncoding(encoding: string = "utf-8", atEnd: boolean = false): MemoryError {
  const way = `Save it as UTF-8, or import it alone with --encoding, such as ${LIKELY_ENCODINGS}.`;
  return new MemoryError(
    "refused",
    `it is ${atEnd ? "cut off, or " : ""}not valid ${encoding.toUpperCase()} text. ${way}`,
  );
}

async function decoderFor(source: Source, { encoding = "utf-8", strict }: DecodeOptions): Promise<TextDecoder> {
  const head = (await headOf(source, 3)).toString("hex");
  const marked = Object.entries(MARKS).find(([mark]) => head.startsWith(mark))?.[1];
  try {
    return new TextDecoder(marked ?? encoding, { fatal: strict });
  } catch {
    throw new MemoryError("invalid", `"${encoding}" is no known encoding. Give --encoding ${LIKELY_ENCODINGS}.`);
  }
}

/** A source as text, with no byte order mark and with every line ending in LF. Nothing is guessed. */
export async function* decodeText(source: Source, options: DecodeOptions): AsyncGenerator<string> {
  const decoder = await decoderFor(source, options);
  let afterReturn = false;
  const decode = (bytes?: Uint8Array): string => {
    try {
      const chunk = decoder.decode(bytes, { stream: bytes !== undefined });
      const text = afterReturn && chunk.startsWith("\n") ? chunk.slice(1) : chunk;
      if (chunk) afterReturn = chunk.endsWith("\r");
      return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
    } catch {
      throw wrongEncoding(decoder.encoding, bytes === undefined);
    }
  };
  for await (const bytes of source.bytes()) yield decode(bytes);
  yield decode();
}
