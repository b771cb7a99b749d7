import { stableUid } from "../../core/hashes.ts";
import { type Entry, type Format, fieldsLeftOut, fromJson, hasJson } from "../format.ts";
import type { Fields } from "../input/fields.ts";
import type { JsonItem } from "../input/json-items.ts";

function convert(value: Fields, { line }: JsonItem): Entry[] {
  const { id, content, state, created_at, updated_at } = value;
  if (state === "deleted") return [{ line, skipped: true }];
  const uid = id === undefined ? undefined : stableUid("openmemory", id);
  const hidden = state === "paused" || state === "archived";
  return [
    { line, raw: { uid, content, created_at, updated_at, state: hidden ? "faded" : undefined } },
    ...fieldsLeftOut(value, ["metadata", "categories"]),
  ];
}

/** Either file of OpenMemory's backup. Each holds all the memories. */
export const openMemory: Format = {
  name: "openmemory",
  recognises: (sample) =>
    hasJson(sample, (value) => "content" in value && "state" in value && ("app" in value || "app_id" in value)),
  read: (input) => fromJson(input, convert),
  choose(inputs) {
    const lines = inputs.filter(({ name }) => name.endsWith(".jsonl"));
    return lines.length > 0 ? lines : inputs;
  },
};
