const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d(?::?\d\d)?)?)?$/i;

/** Reads ISO 8601. Without a zone it is UTC. NaN for anything else, and for a day that its month lacks. */
export function parseTime(text: string): number {
  const [, day, clock = "00:00", zone = "Z"] = ISO_TIME.exec(text.trim()) ?? [];
  if (!day || new Date(day).getUTCDate() !== Number(day.slice(8))) return Number.NaN;
  return Date.parse(`${day}T${clock}${zone.length === 3 ? `${zone}:00` : zone.toUpperCase()}`);
}
