import type { TransferRecord } from "../../core/model/records.ts";
import type { Entry, Format, Input } from "../format.ts";
import { SNAPSHOT_FORMAT, SNAPSHOT_START } from "../limits.ts";
import { FORMAT_ONE_LINE, readSnapshot } from "../snapshot.ts";

const HEADER = new RegExp(`^\\s*\\{[^\\n]{0,500}?"format"\\s*:\\s*"${SNAPSHOT_FORMAT}"`);

/** One user's snapshot follows its person, whatever their login is on this machine. */
function adopted(record: TransferRecord, user: string | undefined): TransferRecord {
  if (user === undefined) return record;
  if (record.owner === user) record.owner = undefined;
  if ("user_id" in record && record.user_id === user) record.user_id = undefined;
  return record;
}

export const snapshot: Format = {
  name: "snapshot",
  recognises: ({ start }): boolean => HEADER.test(start) || (start !== "" && SNAPSHOT_START.startsWith(start)),
  async *read(input: Input): AsyncGenerator<Entry> {
    const isFormatOne = (await input.start()).startsWith(`${SNAPSHOT_START},"version":1,`);
    for await (const { line, record, header } of readSnapshot(input.lines(isFormatOne ? FORMAT_ONE_LINE : undefined))) {
      yield { line, record: adopted(record, header.all_users ? undefined : header.user) };
    }
  },
};
