import { isoTimeOrNull, zonedTime } from "../core/dates.ts";
import { deviceOf } from "./folder.ts";
import type { Ledger } from "./ledger.ts";
import type { Membership } from "./membership.ts";

export interface DeviceStatus {
  id: string;
  /** Null, like `last_seen`, until one of its files has been read. */
  name: string | null;
  current: boolean;
  /** When it last wrote, by its own clock. A device with nothing to send writes nothing. */
  last_seen: string | null;
  files: number;
  bytes: number;
  /** Its files hold text that was purged since, until it syncs or is removed. */
  holds_purged: boolean;
  /** Its files hold a project that is kept out here. */
  holds_excluded: boolean;
}

export interface SyncStatus {
  /** Null while sync is off. */
  folder: string | null;
  syncing: boolean;
  /** The end of the last round that succeeded. */
  last_sync: string | null;
  devices: DeviceStatus[];
  /** The names of the projects that are kept out. */
  excluded: string[];
  /** What is wrong, each with its way out. */
  problems: string[];
}

const FILES_NAMED = 3;

/** What the last round left behind. It does not touch the folder. */
export function statusIn(
  ledger: Ledger,
  membership: Membership,
): Pick<SyncStatus, "last_sync" | "devices" | "problems"> {
  const known = ledger.get("devices") ?? {};
  const present = ledger.files().filter(({ bytes }) => bytes !== undefined);
  const devices = [...Map.groupBy(present, ({ name }) => deviceOf(name))].map(([id, files]) => ({
    id,
    name: known[id]?.name ?? null,
    current: id === membership.devices[0],
    last_seen: known[id]?.last_seen ?? null,
    files: files.length,
    bytes: files.reduce((sum, { bytes = 0 }) => sum + bytes, 0),
    holds_purged: files.some((file) => file.holds_purged),
    holds_excluded: files.some((file) => file.holds_kept_out),
  }));
  const troubled = present.filter(({ problem }) => problem !== undefined);
  const problems = [...Map.groupBy(troubled, ({ problem }) => problem)].map(([problem, files]) => {
    const names = files.slice(0, FILES_NAMED).map(({ name }) => name);
    const more = files.length > FILES_NAMED ? ` and ${files.length - FILES_NAMED} more` : "";
    return `${files.length > 1 ? "Each of " : ""}${names.join(", ")}${more} ${problem}.`;
  });
  return {
    last_sync: isoTimeOrNull(ledger.get("synced_at") ?? null),
    devices: devices.sort((a, b) => Number(b.current) - Number(a.current) || a.id.localeCompare(b.id)),
    problems,
  };
}

export function describeDevice({ id, name, current, last_seen, holds_purged }: DeviceStatus, timeZone: string): string {
  const seen = current ? "this machine" : last_seen ? `last seen ${zonedTime(last_seen, timeZone)}` : "not read yet";
  const purged = holds_purged ? ", and its files hold purged text until it syncs, or you `memory sync remove` it" : "";
  return `${name === null ? id : `${name} (${id})`}, ${seen}${purged}`;
}
