/** Brings the ledger and the store up to date with the folder. A file's absence never removes anything from the store. */
import { deviceOf, type Listed, numberOf } from "./folder.ts";
import { admitted } from "./kept-out.ts";
import { byAge, type FileState } from "./ledger.ts";
import { mergeFile } from "./merge-file.ts";
import { piecesIn } from "./pieces.ts";
import type { Round } from "./round.ts";
import { type Contents, PROBLEMS, unseal } from "./sealed-file.ts";

/** A carrier may delete a file before it delivers the one that replaced it. So long is waited before filling the gap. */
const GRACE_MS = 3_600_000;
/** Many times what a device writes. */
const LARGEST_FILE = 100_000_000;

/** Which files are read besides the new and the changed. */
export type Rereading = "none" | "problems" | "all";

/** Returns how many memories were added, changed or purged. */
export async function receive(round: Round, rereading: Rereading): Promise<number> {
  const { folder, ledger, membership } = round;
  const listing: Listed[] = [];
  for (const device of await folder.devices(membership.keys.map(({ file }) => file))) {
    listing.push(...(await folder.files(device)));
  }
  const known = new Map(ledger.files().map((file) => [file.name, file]));
  let changed = 0;
  for (const listed of listing.sort(byAge)) {
    const file = known.get(listed.name) ?? ledger.addFile(listed.name);
    known.delete(listed.name);
    if (isDue(file, listed, rereading)) changed += await take(round, file, listed);
  }
  for (const file of known.values()) {
    if (!file.merged || isPastHope(round, file)) ledger.atomically(() => ledger.dropFile(file));
    else if (file.bytes !== undefined) ledger.update(file, { ...lost(file), bytes: undefined, problem: undefined });
  }
  for (const file of ledger.files()) {
    if (file.lost_at && file.weight > 0 && isPastHope(round, file)) ledger.atomically(() => ledger.dropPieces(file));
  }
  return changed;
}

function isDue(file: FileState, { bytes, modified }: Listed, rereading: Rereading): boolean {
  // A carrier that frees the disk of a file which was read still has that file.
  if (bytes === null) return !file.merged;
  const isChanged = file.bytes !== bytes || file.modified !== modified;
  return isChanged || rereading === "all" || (rereading === "problems" && file.problem !== undefined);
}

function isPastHope({ thorough, membership }: Round, file: FileState): boolean {
  return thorough || deviceOf(file.name) === membership.devices[0] || Date.now() - lost(file).lost_at > GRACE_MS;
}

function lost({ lost_at = Date.now() }: FileState): { lost_at: number } {
  return { lost_at };
}

async function take(round: Round, file: FileState, listed: Listed): Promise<number> {
  const { context, ledger, membership } = round;
  const opened = await contentsOf(round, listed);
  const seen = { bytes: listed.bytes ?? 0, modified: listed.modified };
  if ("problem" in opened) {
    // What says nothing about the file itself is tried again in the next round.
    const state = opened.mayPass ? { modified: undefined } : lost(file);
    ledger.update(file, { ...seen, ...state, problem: opened.problem });
    return 0;
  }
  const sound = { ...seen, lost_at: undefined, problem: undefined };
  if (file.merged && file.weight > 0) {
    ledger.update(file, sound);
    return 0;
  }
  const records = admitted(opened.records, (await context.space.read()).catalog, membership.excluded);
  const { changed, isPartial } = await mergeFile(round, records);
  const pieces = piecesIn(opened.records);
  ledger.atomically(() => {
    noteSender(round, file, opened);
    if (isPartial) return ledger.update(file, { ...sound, problem: PROBLEMS.newer });
    ledger.addPieces(file, pieces);
    ledger.unsettle(new Set(pieces.map(({ subject }) => subject)));
    ledger.update(file, { ...sound, merged: true, holds_kept_out: records.length < opened.records.length });
  });
  return changed;
}

async function contentsOf(
  { folder, membership }: Round,
  { name, bytes }: Listed,
): Promise<Contents | { problem: string; mayPass?: true }> {
  if (bytes === null) return { problem: PROBLEMS.absent, mayPass: true };
  if (bytes > LARGEST_FILE) return { problem: PROBLEMS.damaged };
  const read = await folder.read(name);
  return "cause" in read
    ? { problem: `${PROBLEMS.absent} (${read.cause})`, mayPass: true }
    : unseal(read, membership.keys);
}

export function noteSender({ ledger }: Round, file: FileState, { sender }: Pick<Contents, "sender">): void {
  const devices = ledger.get("devices") ?? {};
  const known = devices[deviceOf(file.name)];
  const latest = known?.last_seen > sender.written_at ? known : { name: sender.device, last_seen: sender.written_at };
  const left_after = sender.leaving ? numberOf(file.name) : known?.left_after;
  ledger.set("devices", { ...devices, [deviceOf(file.name)]: { ...latest, left_after } });
}
