import { formatsWith } from "./catalog.ts";
import { type DateOrder, DateReader } from "./dates.ts";
import type { Entry, Format, Input } from "./format.ts";
import type { LocateOptions } from "./locate.ts";
import { type InputOptions, sampleOf } from "./open-input.ts";

export interface ReadOptions extends LocateOptions, InputOptions {
  readonly format?: string;
  /** The formats of agent clients' histories, which their adapters bring. */
  readonly histories?: readonly Format[];
  readonly dateOrder?: DateOrder;
  /** The person's, as an IANA name. The default is UTC. */
  readonly timeZone?: string;
}

/** One file of an import, and how it will be read. */
export interface Part {
  /** Its name within a folder or archive. Absent when it is all there is. */
  readonly file?: string;
  readonly format: string;
  readonly dates: DateReader;
  /** A client's whole history. It is never refused as a whole, and holds nothing that needs trust. */
  readonly isHistory?: boolean;
  read(): AsyncIterable<Entry>;
}

export async function recognise(input: Input, { histories }: ReadOptions): Promise<Format | undefined> {
  const sample = await sampleOf(input);
  return formatsWith(histories).find((format) => format.recognises(sample));
}

export function partOf(input: Input, format: Format, { dateOrder, timeZone }: ReadOptions): Part {
  const file = input.alone ? undefined : input.name;
  const dates = new DateReader(dateOrder, format.personal ? timeZone : "UTC");
  return { file, format: format.name, dates, read: () => format.read(input) };
}
