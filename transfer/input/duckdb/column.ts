import { DAY } from "../../../core/forgetting/strength.ts";
import type { Address, Blocks } from "./blocks.ts";
import { bitPacked, decimalFloats, plainNumbers, runLengths, splitFloats } from "./numbers.ts";
import { Cursor, count, flag, list, nullable, type Read, signed, struct, text } from "./serial.ts";
import { dictionaryStrings, plainStrings, symbolStrings } from "./strings.ts";

interface NumberType {
  readonly size: 4 | 8;
  /** How statistics store a bound. */
  readonly bound: Read<bigint>;
  decode(bits: bigint): number | string;
}

const VARCHAR = 25;
const timestamp: NumberType = {
  size: 8,
  bound: signed,
  decode: (micros) => new Date(Number(micros / 1000n)).toISOString(),
};

/** INTEGER, BIGINT, DATE, TIMESTAMP, FLOAT and TIMESTAMPTZ, by DuckDB's numbers for them. */
const NUMBER_TYPES = new Map<number, NumberType>([
  [13, { size: 4, bound: signed, decode: Number }],
  [14, { size: 8, bound: signed, decode: Number }],
  [15, { size: 4, bound: signed, decode: (days) => new Date(Number(days) * DAY).toISOString().slice(0, 10) }],
  [19, timestamp],
  [22, { size: 4, bound: (cursor) => BigInt(cursor.take(4).readInt32LE()), decode: floatOf }],
  [32, timestamp],
]);

const [UNCOMPRESSED, CONSTANT] = [1, 2];

const NUMBER_SCHEMES = new Map([
  [UNCOMPRESSED, plainNumbers],
  [3, runLengths],
  [6, bitPacked],
  [10, decimalFloats],
  [11, splitFloats],
]);

const STRING_SCHEMES = new Map([
  [UNCOMPRESSED, plainStrings],
  [4, dictionaryStrings],
  [7, symbolStrings],
]);

interface Segment {
  readonly rows: number;
  readonly scheme: number;
  readonly hasNull: boolean;
  /** The least value, which is every value of a constant segment. */
  readonly least?: bigint;
  data(): Buffer;
}

function floatOf(bits: bigint): number {
  return new Float32Array(Int32Array.of(Number(bits)).buffer)[0];
}

function segmentsOf(blocks: Blocks, type: NumberType | undefined): Read<Segment[]> {
  const bound = struct({ known: [100, flag], value: [101, type?.bound ?? signed] });
  const bounds: Read<{ least?: { value?: bigint }; first?: string }> = type
    ? struct({ least: [200, bound], most: [201, bound] })
    : struct({ first: [200, text], last: [201, text], unicode: [202, flag], sized: [203, flag], size: [204, count] });
  const segment = struct({
    start: [100, count],
    rows: [101, count],
    place: [102, struct({ block: [100, signed], offset: [101, count] })],
    scheme: [103, count],
    stats: [
      104,
      struct({ hasNull: [100, flag], hasValue: [101, flag], distinct: [102, count], bounds: [103, bounds] }),
    ],
    state: [105, nullable(struct({ longStringBlocks: [1, list(signed)] }))],
  });
  return list((cursor) => {
    const { rows = 0, place, scheme = 0, stats } = segment(cursor);
    const data = (): Buffer => blocks.block(Number(place?.block ?? 0)).subarray(place?.offset);
    return { rows, scheme, hasNull: stats?.hasNull ?? false, least: stats?.bounds?.least?.value, data };
  });
}

function unknownScheme(scheme: number): never {
  throw new Error(`it uses compression scheme ${scheme}`);
}

function valuesOf(
  blocks: Blocks,
  { rows, scheme, least, data }: Segment,
  type: NumberType | undefined,
): (bigint | string)[] {
  if (!type) return (STRING_SCHEMES.get(scheme) ?? unknownScheme(scheme))(data(), rows, blocks);
  if (scheme === CONSTANT) return Array(rows).fill(least ?? 0n);
  return (NUMBER_SCHEMES.get(scheme) ?? unknownScheme(scheme))(data(), rows, type.size);
}

function presenceOf({ rows, scheme, hasNull, data }: Segment): boolean[] {
  if (scheme === CONSTANT) return Array(rows).fill(!hasNull);
  const bits = scheme === UNCOMPRESSED ? data() : unknownScheme(scheme);
  return Array.from({ length: rows }, (_, row) => Boolean(bits[row >> 3] & (1 << (row & 7))));
}

export function isReadable(type: number): boolean {
  return type === VARCHAR || NUMBER_TYPES.has(type);
}

/** One column of a row group, decoded a segment at a time. Times and dates come as ISO 8601. */
export function* readColumn(blocks: Blocks, address: Address, typeId: number): Generator<number | string | null> {
  const type = NUMBER_TYPES.get(typeId);
  const segments = segmentsOf(blocks, type);
  const layout = struct({ values: [100, segments], validity: [101, struct({ segments: [100, segments] })] });
  const { values = [], validity } = layout(new Cursor(blocks.metadata(address)));
  const present = (validity?.segments ?? []).flatMap(presenceOf);
  let row = 0;
  for (const segment of values) {
    for (const value of valuesOf(blocks, segment, type)) {
      if (!present[row++]) yield null;
      else yield typeof value === "bigint" ? (type?.decode(value) ?? null) : value;
    }
  }
}
