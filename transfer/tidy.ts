import type { TransferRecord } from "../core/model/records.ts";
import type { DateReader } from "./dates.ts";
import { listOf } from "./format.ts";
import { type Fields, fieldsOf } from "./input/fields.ts";

/** Why a value cannot be read; it completes "line 12 has importance "high", which …". */
class Unreadable {
  readonly reason: string;

  constructor(reason: string) {
    this.reason = reason;
  }
}

type Reader = (value: unknown, dates: DateReader) => unknown;

const YES = /^(?:true|yes|y|1|x|да|истина|ja|wahr|oui|vrai)$/i;
const NO = /^(?:false|no|n|0|нет|ложь|nein|falsch|non|faux)$/i;
/** What people and databases write for "no value". */
const ABSENT = /^\s*(?:|null|none|nan|n\/a|#n\/a|\\N|[-–—])\s*$/i;
const LAST_TIME = Date.UTC(10_000, 0);

const asLabel: Reader = (value) => (typeof value === "number" ? String(value) : value);
const asWord: Reader = (value) => (typeof value === "string" ? value.normalize("NFKC").trim().toLowerCase() : value);

const asNumber: Reader = (value) => {
  if (typeof value !== "string") return value;
  const [, digits, percent] =
    /^\+?((?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d+)?)(%)?$/i.exec(value.normalize("NFKC").replace(/\s/g, "")) ?? [];
  return digits ? Number(digits.replace(",", ".")) / (percent ? 100 : 1) : new Unreadable("is not a number");
};

const asCount: Reader = (value, dates) =>
  typeof value === "string" && /^[1-9]\d{0,2}(?:,\d{3}|\.\d\d0)$/.test(value.trim())
    ? new Unreadable("may be thousands or a fraction; write it as 1200 or 1.2")
    : asNumber(value, dates);

const asFlag: Reader = (value) => {
  const text = typeof value === "object" ? "" : String(value).trim();
  return YES.test(text) || (NO.test(text) ? false : new Unreadable("is neither true nor false"));
};

const asTime: Reader = (value, dates) => {
  const time = dates.read(value);
  if (time === "ambiguous") return new Unreadable("may be day or month first; pass --date-order dmy or mdy");
  if (time < LAST_TIME) return new Date(Math.round(time)).toISOString();
  return new Unreadable("is not a full date; write it as 2026-05-08 or 2026-05-08T13:56:00Z");
};

const asList: Reader = (value) => {
  if (typeof value !== "string") return value;
  return /^\s*\[\s*["\]]/.test(value) ? listOf(value) : value.split(/[;\n]/).filter((part) => part.trim());
};

const asHistory: Reader = (value, dates) =>
  listOf(value).map((revision) => {
    const { content, written_at, replaced_at } = fieldsOf(revision);
    return { content, written_at: asTime(written_at, dates), replaced_at: asTime(replaced_at, dates) };
  });

function readBy(reader: Reader, ...fields: string[]): [string, Reader][] {
  return fields.map((field) => [field, reader]);
}

const READERS = new Map([
  ...readBy(asLabel, "content", "uid", "owner", "user_id", "agent_id", "project", "thread", "speaker", "ref"),
  ...readBy(asWord, "kind", "category", "visibility", "origin", "state"),
  ...readBy(asNumber, "importance"),
  ...readBy(asCount, "recall_count"),
  ...readBy(asFlag, "pinned", "approved"),
  ...readBy(asTime, "created_at", "updated_at", "valid_to", "last_accessed_at", "revoked_at"),
  ...readBy(asList, "context_paths", "can_read", "can_write"),
  ...readBy(asHistory, "history"),
]);

function isAbsent(value: unknown, reader: Reader | undefined): boolean {
  if (typeof value !== "string") return value === undefined || value === null;
  return reader === asLabel ? !value.trim() : ABSENT.test(value);
}

/**
 * Respells a raw record's values as a record has them: "0,8", "TRUE", "Fact", "8 May 2026", Unix times. Whether the result
 * is valid is for the `import` operation to judge, as it does for every caller.
 */
export function tidy(raw: Fields, dates: DateReader): { record: TransferRecord } | { error: string } {
  const record: Record<string, unknown> = {};
  for (const [field, value] of Object.entries(raw)) {
    const reader = READERS.get(field);
    if (isAbsent(value, reader)) continue;
    const read = reader ? reader(value, dates) : value;
    if (read instanceof Unreadable) {
      return { error: `has ${field} ${JSON.stringify(value).slice(0, 60)}, which ${read.reason}` };
    }
    record[field] = read;
  }
  if (record.type === undefined && record.content === undefined) return { error: 'has no text ("content")' };
  return { record: record as TransferRecord };
}
