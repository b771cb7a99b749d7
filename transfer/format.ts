import type { ProjectRef } from "../core/model/caller.ts";
import type { MemoryRecord, TransferRecord } from "../core/model/records.ts";
import type { Line } from "../platform/lines.ts";
import { type Fields, fieldsOf, holdsSomething } from "./input/fields.ts";
import type { JsonEvent, JsonItem, JsonWrapper } from "./input/json-items.ts";

/** One file to import. Each method reads it afresh. */
export interface Input {
  /** Its path within the folder or archive, or as given; without `.gz`. */
  readonly name: string;
  /** Whether it was asked for itself, not found in a folder or archive. */
  readonly alone: boolean;
  /** Where it lives, for as long as it is not moved. A pipe has no such place. */
  readonly place?: string;
  /** Its full path as the person reached it, with `/` and without `.gz`. Unlike `place`, links are not resolved. */
  readonly address: string;
  /** The address of the folder or archive that it was found in. */
  readonly root?: string;
  readonly modified?: number;
  /** Whether the person chose a project for the memories that name none. */
  readonly hasProject: boolean;
  /** The project that a folder on this machine belongs to. */
  readonly resolveProject?: (folder: string) => ProjectRef | undefined;
  lines(limit?: number): AsyncIterable<Line>;
  json(): AsyncIterable<JsonEvent>;
  /** Its first bytes. */
  head(): Promise<Buffer>;
  /** The beginning of its text. */
  start(): Promise<string>;
  /** All of its text, or null when that is over the limit for one record. */
  text(): Promise<string | null>;
  /** The path of a file with its bytes, unpacked if need be. */
  path(): Promise<string>;
}

/** What a format is recognised from. */
export interface Sample {
  readonly name: string;
  readonly address: string;
  readonly bytes: Buffer;
  /** The beginning of its text; empty for a binary file. */
  readonly start: string;
  /** Its first records, when it is JSON. */
  readonly json?: readonly JsonEvent[];
}

/** A record with its values as the source spells them: see `tidy`. */
export interface RawEntry {
  readonly line: number;
  readonly raw: Fields;
  /** What other records of the same import call it. It needs a `uid`, as does one with `linksTo`. */
  readonly names?: readonly string[];
  readonly linksTo?: readonly string[];
  /** The name of the record that supersedes it. */
  readonly replacedBy?: string;
}

export type Entry =
  | RawEntry
  /** A record that is already in our own spelling. */
  | { readonly line: number; readonly record: TransferRecord }
  /** A record that cannot be read. The text completes "line 12 …". */
  | { readonly line: number; readonly error: string }
  /** A record that its source had deleted. */
  | { readonly line: number; readonly skipped: true }
  /** With `about`, the notice is the start of a list that all files add to: see `Notices`. */
  | { readonly notice: string; readonly about?: string };

export interface Format {
  /** What `--format` takes. */
  readonly name: string;
  /** Whether it fits files that may have nothing to do with memories. In a folder, those give way to any others. */
  readonly generic?: boolean;
  /** Whether people write its files themselves. Their dates are then in the person's time zone, and else in UTC. */
  readonly personal?: boolean;
  recognises(sample: Sample): boolean;
  /** Of the files that it recognised in one folder or archive, those to read. All, unless it says otherwise. */
  choose?(inputs: readonly Input[]): readonly Input[];
  /** For a client's history, whose folders are not searched as others are. With no path, it reads where the client keeps it. */
  readonly history?: { isOwnFolder(path: string): boolean; read(path: string | undefined): AsyncIterable<Entry> };
  /** Gives the same entries every time. Throws when the file as a whole cannot be trusted or read. */
  read(input: Input): AsyncIterable<Entry>;
}

export function isMemory(record: TransferRecord): record is MemoryRecord {
  return record.type === undefined || record.type === "memory";
}

/** Tells the person that something of a sort was not imported: "Left out attachments: plan.pdf". */
export function leftOut(sort: string, about: string): Entry {
  return { notice: `Left out ${sort}`, about };
}

/** Names those of a record's fields that hold something, as left out. */
export function fieldsLeftOut(record: Fields, names: readonly string[]): Entry[] {
  return names.filter((name) => holdsSomething(record[name])).map((name) => leftOut("these fields", name));
}

/** How a notice names a line. */
export function lineIn({ alone, name }: Input, line: number): string {
  return alone ? `line ${line}` : `${name}:${line}`;
}

/** Whether any of a sample's first records, or the object around them, passes a test. */
export function hasJson({ json = [] }: Sample, test: (value: Fields, wrapper: Fields) => boolean): boolean {
  return json.some((event) => "wrapper" in event && test("value" in event ? fieldsOf(event.value) : {}, event.wrapper));
}

/** Reads a JSON file by turning each of its objects into entries. `close` sees each wrapper after its lists. */
export async function* fromJson(
  input: Input,
  convert: (value: Fields, item: JsonItem) => Iterable<Entry>,
  close?: (wrapper: JsonWrapper["wrapper"]) => Iterable<Entry>,
): AsyncGenerator<Entry> {
  for await (const event of input.json()) {
    if ("error" in event) yield event;
    else if ("value" in event) yield* convert(fieldsOf(event.value), event);
    else if (close) yield* close(event.wrapper);
  }
}

/** A string that has something in it, trimmed. */
export function textOf(value: unknown): string | undefined {
  return typeof value === "string" ? value.trim() || undefined : undefined;
}

/** An array as it is or as JSON text, which is how databases keep one. Anything else is empty. */
export function listOf(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  try {
    return typeof value === "string" && value.trimStart().startsWith("[") ? JSON.parse(value) : [];
  } catch {
    return [];
  }
}

/** The parts that hold text, as paragraphs. */
export function paragraphs(...parts: unknown[]): string {
  return parts.flatMap((part) => textOf(part) ?? []).join("\n\n");
}
