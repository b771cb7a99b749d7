import { MemoryError } from "../core/errors.ts";
import { parseTime } from "../core/iso-time.ts";
import type { Caller, Channel } from "../core/model/caller.ts";
import type { Settings } from "../home/settings.ts";
import { localTimeZone, loginName } from "../platform/process.ts";

/** This process as a caller: its user, key, time zone and clock. */
export function callerOf({ user, api_key }: Settings, channel: Channel): Caller {
  return { channel, user: user ?? loginName(), api_key, time_zone: localTimeZone(), now: simulatedNow() };
}

/** The time in MEMORY_NOW, if it is set. */
export function simulatedNow(): number | undefined {
  const given = process.env.MEMORY_NOW;
  if (!given) return undefined;
  const now = parseTime(given);
  if (!Number.isNaN(now)) return now;
  throw new MemoryError(
    "invalid",
    `MEMORY_NOW is not a time: "${given}". Write it as 2026-05-08T13:56:00Z, or unset it.`,
  );
}
