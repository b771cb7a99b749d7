/** Writes what the folder lacks, and replaces the files that are due. A file goes only after what replaces it is on disk. */
import { isoTime } from "../core/dates.ts";
import type { TransferRecord } from "../core/model/records.ts";
import { filesToReplace } from "./compaction.ts";
import { compare, want } from "./compare.ts";
import { fillFiles } from "./fill-files.ts";
import { deviceOf, fileName, numberOf } from "./folder.ts";
import { MEMORY, piecesIn } from "./pieces.ts";
import { noteSender } from "./receive.ts";
import type { Round } from "./round.ts";
import { seal } from "./sealed-file.ts";

/** Use of a memory is sent this often. Often enough that no other machine takes it for unused, and lets it go. */
const DETAILS_EVERY_MS = 6 * 3_600_000;

/** Returns how many memories were new to the folder, changed or purged. */
export async function send(round: Round): Promise<number> {
  const { folder, ledger, membership, thorough } = round;
  const withDetails = thorough || Math.abs(Date.now() - (ledger.get("details_sent_at") ?? 0)) > DETAILS_EVERY_MS;
  const wanted = await compare(round, withDetails);
  const news = [...wanted].filter(([, parts]) => parts.has(MEMORY) || parts.has("tombstone")).length;
  const compared = [...wanted.keys()];
  const replaced = filesToReplace(round, wanted.size > 0);
  for (const file of replaced) for (const piece of ledger.neededIn(file)) want(wanted, piece);

  const [device] = membership.devices;
  const isPresent = ledger.files().some((file) => deviceOf(file.name) === device && !replaced.includes(file));
  if (wanted.size > 0 || !isPresent) {
    await folder.removeDrafts(device);
    for await (const records of fillFiles(round, wanted)) await writeFile(round, records);
  }
  for (const file of replaced) {
    await folder.remove(file.name);
    ledger.atomically(() => ledger.dropFile(file));
  }
  ledger.atomically(() => {
    for (const subject of compared) ledger.settle(subject);
    ledger.set("purged", false);
    if (withDetails) ledger.set("details_sent_at", Date.now());
  });
  return news;
}

export async function writeFile(round: Round, records: TransferRecord[], leaving?: true): Promise<void> {
  const { folder, ledger, membership } = round;
  const numbers = ledger.files().flatMap(({ name, merged }) => (merged ? [numberOf(name)] : []));
  const number = Math.max(ledger.get("written") ?? 0, ...numbers) + 1;
  const sender = { device: membership.name, written_at: isoTime(Date.now()), leaving };
  const sealed = await seal({ sender, records }, membership.keys);
  ledger.set("written", number);
  const { name, bytes, modified } = await folder.write(fileName(membership.devices[0], number), sealed);
  const pieces = piecesIn(records);
  ledger.atomically(() => {
    const file = ledger.addFile(name);
    ledger.addPieces(file, pieces);
    for (const piece of pieces) ledger.rely(piece, file.id);
    ledger.update(file, { bytes: bytes ?? 0, modified, merged: true });
    noteSender(round, file, { sender });
  });
}
