import { readLines } from "../../platform/lines.ts";
import { collecting } from "../../platform/process.ts";
import { decodeText } from "../../transfer/input/decode.ts";
import { fileSource } from "../../transfer/input/source.ts";
import type { Unread } from "./unread.ts";

const LINE_LENGTH = 1_000_000;
/** Far more than is kept of one message. */
const MESSAGE_LENGTH = 2_000_000;

export async function* textLinesIn(file: string, unread?: Unread): AsyncGenerator<string> {
  const chunks = collecting(decodeText(await fileSource(file), { strict: false }));
  for await (const { text } of readLines(chunks, LINE_LENGTH)) {
    if (text === null) unread?.tooLong();
    else yield text;
  }
}

/** The lines of one message so far. */
export class Paragraphs {
  #lines: string[] = [];
  #length = 0;

  add(line: string): void {
    this.#length += line.length + 1;
    if (this.#length <= MESSAGE_LENGTH) this.#lines.push(line.trimEnd());
  }

  take(): string {
    const text = this.#lines.join("\n").trim();
    [this.#lines, this.#length] = [[], 0];
    return text;
  }
}
