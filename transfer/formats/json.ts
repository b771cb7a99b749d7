import type { TransferRecord } from "../../core/model/records.ts";
import { fieldsNamed, rawRecordOf } from "../field-names.ts";
import { type Entry, type Format, fieldsLeftOut, type Input } from "../format.ts";
import { isFields } from "../input/fields.ts";
import { type JsonItem, unreadLists } from "../input/json-items.ts";
import { SNAPSHOT_FORMAT } from "../limits.ts";

/** The lines of a snapshot that are not memories. They are also met without its header. */
const OTHER_RECORDS = new Set<unknown>(["links", "project", "activity", "agent", "member", "tombstone"]);

function entriesOf({ line, value }: JsonItem): Entry[] {
  if (typeof value === "string") return [{ line, raw: { content: value } }];
  if (!isFields(value)) return [{ line, error: 'is not an object such as {"content": "…"}' }];
  if (OTHER_RECORDS.has(value.type) && !("content" in value) && !("text" in value)) {
    return [{ line, record: value as TransferRecord }];
  }
  if (value.format === SNAPSHOT_FORMAT) {
    return [{ line, error: "is a snapshot's header but not the file's first line, so the snapshot was not checked" }];
  }
  if (value.type === "end" && "sha256" in value) return [];
  const keys = Object.keys(value);
  const fields = fieldsNamed(keys);
  const unknown = keys.filter((_, index) => !fields[index]);
  return [{ line, raw: rawRecordOf(fields, Object.values(value)) }, ...fieldsLeftOut(value, unknown)];
}

/** JSON Lines, an array, or a list in an object. Only `content` is required. */
export const json: Format = {
  name: "json",
  generic: true,
  personal: true,
  recognises: (sample): boolean => sample.json !== undefined,
  async *read(input: Input): AsyncGenerator<Entry> {
    for await (const event of input.json()) {
      if ("error" in event) yield event;
      else yield* "value" in event ? entriesOf(event) : fieldsLeftOut(event.wrapper, unreadLists(event.wrapper));
    }
  },
};
