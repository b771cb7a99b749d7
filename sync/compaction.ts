/** Which files this device replaces. What is still needed of them goes into its next file, and then they are deleted. */
import { deviceOf, numberOf } from "./folder.ts";
import type { FileState } from "./ledger.ts";
import type { Round } from "./round.ts";

/** A file is closed at this weight. It bounds what a purge rewrites, and what is in memory at once. */
export const FULL_FILE = 4_000_000;
/** So many files of about one size are joined, so a piece is copied a few times in all, however large the store is. */
const JOINED = 8;
const LEAST_NEEDED_SHARE = 2 / 3;

/** Saving space never causes a write of its own, or two idle devices could keep each other busy. */
export function filesToReplace(round: Round, isWriting: boolean): FileState[] {
  const { ledger, membership } = round;
  const [device, ...former] = membership.devices;
  const devices = ledger.get("devices") ?? {};
  // Only a file that is wholly in the store can be written again from it.
  const merged = ledger.files().filter((file) => file.merged && file.bytes !== undefined);
  const isAfterPurge = ledger.get("purged");
  const mayHoldPurged = (file: FileState): boolean => !!(file.holds_purged || (isAfterPurge && file.holds_old_digest));
  const inherited = merged.filter((file) => {
    const hasLeft = numberOf(file.name) <= (devices[deviceOf(file.name)]?.left_after ?? -1);
    return !file.holds_kept_out && (hasLeft || (mayHoldPurged(file) && former.includes(deviceOf(file.name))));
  });
  const own = merged.filter(({ name }) => deviceOf(name) === device);
  const isSpoilt = (file: FileState): boolean => mayHoldPurged(file) || !!(file.holds_kept_out || file.lost_at);
  // The latest stays, as it is what tells the others of this device.
  const isSpare = (file: FileState): boolean => file.needed === 0 && file !== own.at(-1);
  const due = [...inherited, ...own.filter((file) => isSpoilt(file) || isSpare(file))];
  if (!isWriting) return due;

  const kept = own.filter((file) => !due.includes(file));
  const wasteful = kept.filter(({ needed, weight }) => needed <= weight * LEAST_NEEDED_SHARE);
  const small = kept.filter((file) => !wasteful.includes(file) && file.weight < FULL_FILE / 2);
  const bySize = Map.groupBy(small, ({ weight }) => sizeClassOf(weight));
  return [...due, ...wasteful, ...[...bySize.values()].filter(({ length }) => length >= JOINED).flat()];
}

/** 0 for the largest that are still joined, down to 2. */
function sizeClassOf(weight: number): number {
  return Math.min(2, Math.floor(Math.log(FULL_FILE / 2 / weight) / Math.log(JOINED)));
}
