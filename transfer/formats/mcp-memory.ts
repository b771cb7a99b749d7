import { stableUid } from "../../core/hashes.ts";
import { type Entry, type Format, fromJson, hasJson, textOf } from "../format.ts";
import { type Fields, isFields } from "../input/fields.ts";
import type { JsonItem } from "../input/json-items.ts";

const TEXT_KEYS = ["content", "contents", "text", "observation"];

function isEntity(value: Fields): boolean {
  return textOf(value.name) !== undefined && (value.type === "entity" || typeof value.entityType === "string");
}

function isRelation(value: Fields): boolean {
  return [value.from, value.to, value.relationType].every(textOf);
}

/** The server has no ids or dates, so a memory is known by its text. */
function rawRecordOf(content: string): Fields {
  return { uid: stableUid("mcp-memory", content), content };
}

/** The server stores whatever a model sends it, so an observation may be `{"content": "…"}`, a list or a number. */
function textsOf(observation: unknown): string[] {
  if (Array.isArray(observation)) return observation.flatMap(textsOf);
  if (!isFields(observation)) return [String(observation ?? "").trim()].filter(Boolean);
  const text = TEXT_KEYS.map((key) => observation[key]).find(Boolean);
  if (text) return textsOf(text);
  const pairs = Object.entries(observation).map(([key, value]) => `${key}: ${textsOf(value).join(", ")}`);
  return pairs.length > 0 ? [pairs.join("; ")] : [];
}

function* convert(value: Fields, { line }: JsonItem): Generator<Entry> {
  if (isRelation(value)) {
    const [from, to] = [String(value.from), String(value.to)];
    const verb = String(value.relationType).replaceAll("_", " ");
    yield { line, raw: rawRecordOf(`${from} ${verb} ${to}`), linksTo: [from, to] };
  } else if (isEntity(value)) {
    const name = String(value.name);
    // Observations often lack a subject: "Prefers tea".
    const subject = textOf(value.entityType) ? `${name} (${value.entityType})` : name;
    const [first = subject, ...others] = textsOf(value.observations).map((text) => `${subject}: ${text}`);
    yield { line, raw: rawRecordOf(first), names: [name] };
    for (const other of others) yield { line, raw: rawRecordOf(other), linksTo: [name] };
  } else yield { line, error: "is neither an entity with a name, nor a relation with from, to and relationType" };
}

/** The knowledge graph of `@modelcontextprotocol/server-memory`: its file, or what `read_graph` returns. */
export const mcpMemory: Format = {
  name: "mcp-memory",
  recognises: (sample) => hasJson(sample, (value) => isEntity(value) || isRelation(value)),
  read: (input) => fromJson(input, convert),
};
