import { stableUid } from "../../core/hashes.ts";
import { type Entry, type Format, fieldsLeftOut, fromJson, hasJson } from "../format.ts";
import type { Fields } from "../input/fields.ts";
import type { JsonItem } from "../input/json-items.ts";

function convert(value: Fields, { line }: JsonItem): Entry[] {
  const { content, created_at, updated_at } = value;
  // The service, too, knows a memory by its text.
  return [
    { line, raw: { uid: stableUid("mcp-memory-service", content), content, created_at, updated_at } },
    ...fieldsLeftOut(value, ["tags", "metadata"]),
  ];
}

export const mcpMemoryService: Format = {
  name: "mcp-memory-service",
  recognises: (sample) => hasJson(sample, (value, wrapper) => "export_metadata" in wrapper || "content_hash" in value),
  read: (input) => fromJson(input, convert),
};
