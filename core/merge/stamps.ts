/**
 * Each part of a memory carries the stamp of its last change, and a merge keeps the part with the later stamp.
 *
 * Stamps come from a hybrid logical clock: the wall clock in milliseconds, or one past the latest stamp seen if that is
 * more. So a change always outranks what it changed, however wrong a machine's clock is. Each memory keeps its own
 * clock, in `updated_at`, so that a date far in the future affects no other memory.
 */
import { isDeepStrictEqual } from "node:util";
import {
  type FieldName,
  fieldsWhere,
  type Memory,
  type NewMemory,
  PARTS,
  type Part,
  type Stamps,
} from "../model/memory.ts";

export const FIELDS_OF = Object.fromEntries(
  PARTS.map((part) => [part, fieldsWhere((field) => field.part === part)]),
) as Record<Part, FieldName[]>;

/** A source's own changes are stamped 1, 2, 3…, so that they never outrank a choice, which has a wall clock's stamp. */
const LAST_SOURCE_STAMP = 1_000_000;

export function nextStamp(latest: number, now: number): number {
  return Math.max(now, latest + 1);
}

/** Whether somebody set this part since the memory was stored. */
export function wasChosen({ stamps }: Pick<Memory, "stamps">, part: Part): boolean {
  return (stamps[part] ?? 0) > LAST_SOURCE_STAMP;
}

/** The parts in which two versions of a memory differ. Whether it has faded is no part of its state. */
export function partsChanged(before: Memory, after: Memory): Part[] {
  const [one, other] = [before, after].map(unfaded);
  return PARTS.filter((part) => FIELDS_OF[part].some((name) => !isDeepStrictEqual(one[name], other[name])));
}

/** A memory after a change that somebody chose. Only the parts that really change are stamped. */
export function edited(memory: Memory, fields: Partial<Memory>, now: number): Memory {
  const after = { ...memory, ...fields };
  const parts = partsChanged(memory, after);
  if (parts.length === 0) return after;
  const stamp = nextStamp(memory.updated_at, now);
  // An approval leaves its text's stamp alone, or it would undo an edit that was made elsewhere.
  const stamped = parts.filter((part) => part !== "text" || after.content !== memory.content);
  const stamps = { ...memory.stamps, ...Object.fromEntries(stamped.map((part) => [part, stamp])) };
  return { ...after, updated_at: stamp, stamps };
}

/** Fading is nobody's choice: it holds until the memory is used again, here or elsewhere. */
export function hasFaded({ stamps, last_accessed_at, pinned, approved }: NewMemory): boolean {
  return stamps.faded !== undefined && stamps.faded >= last_accessed_at && !pinned && !approved;
}

/** Makes the `faded` stamp agree with a state that was just set. */
export function withFading<Given extends NewMemory>(memory: Given): Given {
  const { state, stamps, last_accessed_at } = memory;
  if (state === "faded" && stamps.faded !== last_accessed_at) {
    return { ...memory, stamps: { ...stamps, faded: last_accessed_at } };
  }
  return state === "active" && hasFaded(memory) ? { ...memory, last_accessed_at: last_accessed_at + 1 } : memory;
}

export function unfaded(memory: Memory): Memory {
  return memory.state === "faded" ? { ...memory, state: "active" } : memory;
}

/** The same stamps in a fixed order, so that equal memories are equal lines. */
export function inOrder(stamps: Stamps): Stamps {
  return Object.fromEntries(
    [...PARTS, "faded" as const].flatMap((part) => (part in stamps ? [[part, stamps[part]]] : [])),
  );
}

/**
 * The stamps of a record of format 1, which kept one time for the whole memory. Two parts can be dated better: its
 * history dates the text, and a restore counts as an access, so a memory was not restored after its last one.
 * The migration of a database does the same.
 */
export function stampsOfFormatOne(memory: NewMemory, textChangedAt: number | undefined): Stamps {
  const { created_at, updated_at, last_accessed_at, state } = memory;
  const text = textChangedAt === undefined ? {} : { text: textChangedAt };
  const isWithdrawn = state === "forgotten" || state === "superseded";
  if (updated_at <= created_at && !isWithdrawn) return text;
  const whole = { pin: updated_at, importance: updated_at, category: updated_at, kind: updated_at, paths: updated_at };
  return {
    ...text,
    state: isWithdrawn ? updated_at : Math.min(updated_at, last_accessed_at),
    ...whole,
    project: updated_at,
  };
}
