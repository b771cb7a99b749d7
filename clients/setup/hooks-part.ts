import { HOOK_EVENTS } from "../../core/injection/hook-events.ts";
import type { Adapter } from "../adapter.ts";
import { edit, prune, readTable } from "./formats/checked-edit.ts";
import { type Path, valueAt } from "./formats/format.ts";
import { json } from "./formats/json.ts";
import { hookSettings } from "./hook-settings.ts";
import { isOurProgram, type Launch } from "./launch.ts";
import type { HooksPart } from "./part.ts";

const HOOK_CALL = new RegExp(
  `(?:'((?:[^']|'\\\\?'')*)'|(\\S+)) hook (?:${HOOK_EVENTS.join("|")})(?: --client [\\w-]+(?: --env .*| \\|\\| true|; exit 0)?)?$`,
);

function isOurs(handler: unknown, launch: Launch): boolean {
  const [, quoted, plain] = HOOK_CALL.exec(String(valueAt(handler, ["command"]))) ?? [];
  return isOurProgram(quoted?.replaceAll("'\\''", "'") ?? plain ?? "", launch);
}

function entriesFor(text: string, event: string): unknown[] {
  const entries = valueAt(readTable(json, text), ["hooks", event]) ?? [];
  if (!Array.isArray(entries)) throw new Error(`its "hooks.${event}" is not a list`);
  return entries;
}

/** Where our handler for an event is. Most clients put handlers in groups, and a person may have added to ours. */
function findOurs(text: string, event: string, launch: Launch): { handler: Path; whole: Path } | undefined {
  for (const [index, entry] of entriesFor(text, event).entries()) {
    const path = ["hooks", event, index];
    if (isOurs(entry, launch)) return { handler: path, whole: path };
    const group = valueAt(entry, ["hooks"]);
    if (!Array.isArray(group)) continue;
    const at = group.findIndex((handler) => isOurs(handler, launch));
    const handler = [...path, "hooks", at];
    if (at >= 0) return { handler, whole: group.length === 1 ? path : handler };
  }
  return undefined;
}

/** Our handlers among a client's hooks. Those of others keep their places. */
export function hooksPart(file: string, adapter: Adapter): HooksPart {
  const eventsOf = (launch: Launch): [string, unknown[]][] => Object.entries(hookSettings(launch, adapter).hooks);
  return {
    kind: "hooks",
    file,
    blank: adapter.hooks?.blank,
    lacking(text, launch) {
      const events = eventsOf(launch).map(([event]) => event);
      const lacking = events.filter((event) => !findOurs(text, event, launch));
      return lacking.length < events.length ? lacking : [];
    },
    add: (original, launch) =>
      eventsOf(launch).reduce((text, [event, [entry]]) => {
        const ours = findOurs(text, event, launch);
        if (!ours) return edit(json, text, ["hooks", event, entriesFor(text, event).length], entry);
        const command = valueAt(valueAt(entry, ["hooks", 0]) ?? entry, ["command"]);
        return edit(json, text, [...ours.handler, "command"], command);
      }, original),
    remove: (original, launch) =>
      eventsOf(launch).reduceRight((text, [event]) => {
        const ours = findOurs(text, event, launch);
        return ours ? prune(json, text, ours.whole) : text;
      }, original),
  };
}
