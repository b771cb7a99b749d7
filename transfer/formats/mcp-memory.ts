import { type Entry, type Format, fromJson, hasJson, listOf, stableUid, textOf } from "../format.ts";
import type { Fields, JsonItem } from "../input/json-items.ts";

function isEntity(value: Fields): boolean {
  return typeof value.name === "string" && (value.type === "entity" || typeof value.entityType === "string");
}

function isRelation(value: Fields): boolean {
  return [value.from, value.to, value.relationType].every(textOf);
}

/** The server has no ids or dates, so a memory is known by its text. */
function rawRecordOf(content: string): Fields {
  return { uid: stableUid("mcp-memory", content), content };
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
    const observations = Array.isArray(value.observations) ? listOf(value.observations) : [value.observations ?? ""];
    if (observations.some((observation) => typeof observation !== "string")) {
      yield { line, error: "has an observation that is not text" };
    }
    const texts = observations.flatMap((observation) => textOf(observation) ?? []);
    const [first = subject, ...others] = texts.map((text) => `${subject}: ${text}`);
    yield { line, raw: rawRecordOf(first), names: [name] };
    for (const other of others) yield { line, raw: rawRecordOf(other), linksTo: [name] };
  } else yield { line, error: "is neither an entity nor a relation" };
}

/** The knowledge graph of `@modelcontextprotocol/server-memory`: its file, or what `read_graph` returns. */
export const mcpMemory: Format = {
  name: "mcp-memory",
  recognises: (sample) => hasJson(sample, (value) => isEntity(value) || isRelation(value)),
  read: (input) => fromJson(input, convert),
};
