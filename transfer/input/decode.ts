import { isAscii } from "node:buffer";
import { MemoryError } from "../../core/errors.ts";
import { headOf, type Source } from "./source.ts";

const SAMPLE_BYTES = 65_536;

/** Encodings that chardet tells apart well on a few lines. It confuses the Western and Cyrillic code pages. */
const DISTINCT = new Set(["Shift_JIS", "EUC-JP", "EUC-KR", "GB18030", "Big5"]);

export interface DecodeOptions {
  readonly encoding?: string;
  /** Hears of a guess that the person may need to correct. */
  onNotice?(message: string): void;
}

function count(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}

function decoderFor(encoding: string): TextDecoder {
  try {
    return new TextDecoder(encoding);
  } catch {
    throw new MemoryError("invalid", `"${encoding}" is no known encoding. Give one such as utf-8 or windows-1251.`);
  }
}

/** The encoding that a file's first bytes settle: a byte order mark, or the zero in every other byte of UTF-16. */
function evidentEncoding(head: Buffer): string | undefined {
  const mark = head.toString("hex", 0, 3);
  if (mark === "efbbbf") return "utf-8";
  if (mark.startsWith("fffe")) return "utf-16le";
  if (mark.startsWith("feff")) return "utf-16be";
  // Latin and Cyrillic letters have 0 or 4 as their high byte.
  const share = (parity: number): number =>
    head.filter((byte, index) => index % 2 === parity && (byte === 0 || byte === 4)).length / (head.length / 2);
  const [even, odd] = [share(0), share(1)];
  if (odd > 0.6 && even < 0.1) return "utf-16le";
  return even > 0.6 && odd < 0.1 ? "utf-16be" : undefined;
}

/** `sample` holds the first bytes that are not ASCII. A few broken characters do not outvote sound UTF-8. */
async function guessEncoding(sample: Buffer): Promise<string> {
  const asUtf8 = new TextDecoder().decode(sample, { stream: true });
  const cutOff = isAscii(Buffer.from(asUtf8));
  const broken = count(asUtf8, /\uFFFD/g) - count(sample.toString("latin1"), /\xEF\xBF\xBD/g);
  if (!cutOff && count(asUtf8, /[\u0080-\uFFFF]/g) >= 2 * broken) return "utf-8";

  const bytes = sample.toString("latin1");
  const telling = bytes.split(/[\t\n\r",]/).filter((part) => /[\x80-\xFF]/.test(part));
  const [best] = (await import("chardet")).analyse(Buffer.from(telling.join(" ").slice(0, 8192), "latin1"));
  if (best && best.confidence >= 90 && DISTINCT.has(best.name)) return best.name;
  // Cyrillic words are runs of high bytes, whereas an accented letter stands among ASCII ones.
  const cyrillic = count(bytes, /[\xC0-\xFF]{3}/g) > count(bytes, /[a-z][\xC0-\xFF]|[\xC0-\xFF][a-z]/gi);
  if (!cyrillic) return "windows-1252";
  // The two Cyrillic code pages keep their small letters in opposite halves.
  return best?.name === "KOI8-R" && count(bytes, /[\xC0-\xDF]/g) > count(bytes, /[\xE0-\xFF]/g)
    ? "koi8-r"
    : "windows-1251";
}

/** ASCII reads the same in every candidate, so the guess waits for the first other byte, however far in it is. */
async function* decodeChunks(source: Source, { encoding, onNotice }: DecodeOptions): AsyncGenerator<string> {
  const known = encoding ?? evidentEncoding(await headOf(source, 512));
  let decoder = known === undefined ? undefined : decoderFor(known);
  let sample = Buffer.alloc(0);
  const settle = async (): Promise<TextDecoder> => {
    const guess = await guessEncoding(sample);
    if (guess !== "utf-8") onNotice?.(`It is not UTF-8 and was read as ${guess}; --encoding names another.`);
    return decoderFor(guess);
  };

  for await (const chunk of source.bytes()) {
    if (decoder) yield decoder.decode(chunk, { stream: true });
    else if (sample.length === 0 && isAscii(chunk)) yield Buffer.from(chunk).toString("latin1");
    else {
      sample = Buffer.concat([sample, chunk]);
      if (sample.length < 2 * SAMPLE_BYTES) continue;
      decoder = await settle();
      yield decoder.decode(sample, { stream: true });
    }
  }
  if (decoder) yield decoder.decode();
  else if (sample.length > 0) yield (await settle()).decode(sample);
}

/** A source as text, whatever its encoding, with no byte order mark and with every line ending in LF. */
export async function* decodeText(source: Source, options: DecodeOptions = {}): AsyncGenerator<string> {
  let afterReturn = false;
  for await (const chunk of decodeChunks(source, options)) {
    if (!chunk) continue;
    const text: string = afterReturn && chunk.startsWith("\n") ? chunk.slice(1) : chunk;
    afterReturn = chunk.endsWith("\r");
    yield text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
  }
}
