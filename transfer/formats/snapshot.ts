import type { TransferRecord } from "../../core/records.ts";
import type { Entry, Format, Input } from "../format.ts";
import { readSnapshot, SNAPSHOT_FORMAT } from "../snapshot.ts";

const HEADER = new RegExp(`^\\s*\\{[^\\n]{0,500}?"format"\\s*:\\s*"${SNAPSHOT_FORMAT}"`);
const FIRST_BYTES = `{"format":"${SNAPSHOT_FORMAT}"`;

/** One user's snapshot follows its person, whatever their login is on this machine. */
function adopted(record: TransferRecord, user: string | undefined): TransferRecord {
  if (user === undefined) return record;
  if (record.owner === user) record.owner = undefined;
  if ("user_id" in record && record.user_id === user) record.user_id = undefined;
  return record;
}

export const snapshot: Format = {
  name: "snapshot",
  recognises: ({ start }): boolean => HEADER.test(start) || (start !== "" && FIRST_BYTES.startsWith(start)),
  async *read(input: Input): AsyncGenerator<Entry> {
    for await (const { line, record, header } of readSnapshot(input.lines())) {
      yield { line, record: adopted(record, header.all_users ? undefined : header.user) };
    }
  },
};
