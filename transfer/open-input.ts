import type { ProjectChoice } from "../core/projects/catalog.ts";
import { readLines } from "../platform/lines.ts";
import type { Input, Sample } from "./format.ts";
import { decodeText, wrongEncoding } from "./input/decode.ts";
import { type JsonEvent, looksLikeJson, readJson } from "./input/json-items.ts";
import type { Scratch } from "./input/scratch.ts";
import { gunzipped, headOf } from "./input/source.ts";
import { IMPORT_LIMITS, TOO_LONG } from "./limits.ts";
import type { Located } from "./locate.ts";

const START_LENGTH = 65_536;
const SAMPLE_RECORDS = 20;
const JSON_NAME = /\.(?:json|jsonl|ndjson)$/i;

export interface InputOptions extends Pick<Input, "resolveProject"> {
  /** For the memories that name none. */
  readonly project?: ProjectChoice;
  readonly encoding?: string;
  readonly scratch: Scratch;
}

/** Text until it has `length` characters, or ends. */
async function gather(chunks: AsyncIterable<string>, length: number): Promise<string> {
  let text = "";
  for await (const chunk of chunks) {
    text += chunk;
    if (text.length >= length) break;
  }
  return text;
}

export async function openInput(
  { source: packed, place, address, root }: Located,
  alone: boolean,
  { scratch, encoding, project, resolveProject }: InputOptions,
): Promise<Input> {
  const source = await gunzipped(packed);
  const start = async (): Promise<string> =>
    (await gather(decodeText(source, { encoding, strict: false }), START_LENGTH)).slice(0, START_LENGTH);
  async function* chunks(): AsyncGenerator<string> {
    // UTF-16 without its mark can be valid UTF-8, with a NUL beside each letter.
    if (isBinary(await start())) throw wrongEncoding(encoding);
    yield* decodeText(source, { encoding, strict: true });
  }
  let path: Promise<string> | undefined;
  return {
    name: source.name.replace(/\.gz$/i, ""),
    alone,
    place,
    address: address.replace(/\.gz$/i, ""),
    root,
    hasProject: project !== undefined,
    resolveProject,
    modified: source.modified,
    start,
    head: () => headOf(source, 64),
    lines: (limit: number = IMPORT_LIMITS.recordLength) => readLines(chunks(), limit),
    path: () => (path ??= scratch.pathOf(source)),
    async *json(): AsyncGenerator<JsonEvent> {
      yield* readJson(chunks(), await start());
    },
    async text(): Promise<string | null> {
      const text = await gather(chunks(), IMPORT_LIMITS.recordLength + 1);
      return text.length > IMPORT_LIMITS.recordLength ? null : text;
    },
  };
}

/** One stray NUL does not make a text binary, and nor do a terminal's colour codes. */
export function isBinary(start: string): boolean {
  const controls = start.match(/[^\P{Cc}\t\n\f\x80-\x9f]/gu)?.filter((control) => control !== "\x1b").length ?? 0;
  return controls > 3 && controls > start.length / 20;
}

async function firstRecords(input: Input): Promise<JsonEvent[]> {
  const events: JsonEvent[] = [];
  for await (const event of input.json()) {
    if (events.push(event) >= SAMPLE_RECORDS || ("error" in event && event.error === TOO_LONG)) break;
  }
  return events;
}

export async function sampleOf(input: Input): Promise<Sample> {
  const { name, address } = input;
  const [bytes, start] = await Promise.all([input.head(), input.start()]);
  if (isBinary(start)) return { name, address, bytes, start: "" };
  const isJson = looksLikeJson(start) || (JSON_NAME.test(name) && start !== "");
  return { name, address, bytes, start, json: isJson ? await firstRecords(input) : undefined };
}
