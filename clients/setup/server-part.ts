import { isDeepStrictEqual } from "node:util";
import type { ServerFile } from "../adapter.ts";
import { edit, prune, readTable } from "./formats/checked-edit.ts";
import { isTable, type Path, type Table, valueAt } from "./formats/format.ts";
import { json } from "./formats/json.ts";
import { toml } from "./formats/toml.ts";
import { yaml } from "./formats/yaml.ts";
import { isOurProgram, type Launch } from "./launch.ts";
import type { ServerPart } from "./part.ts";

/** Other memory servers are often called "memory" too. Theirs stays, and ours takes the first name that is free. */
const NAMES = ["memory", "long-term-memory", "long-term-memory-2"];

const FORMATS = { json, toml, yaml };

function launchOf(entry: unknown): Launch {
  const { command, args, env, environment } = isTable(entry) ? entry : ({} as Table);
  const words = [command, args].flat().filter((word) => typeof word === "string");
  return { command: words, env: (env ?? environment ?? {}) as Launch["env"] };
}

function isOurs(entry: unknown, launch: Launch): boolean {
  const { command } = launchOf(entry);
  const program = command.at(-1) === "mcp" ? command.slice(0, -1) : command;
  return program.length === 1 ? isOurProgram(program[0], launch) : isDeepStrictEqual(program, launch.command);
}

/** What the person added to our entry, such as approved tools or more variables, is kept. */
function entryFor({ joined, fields }: ServerFile, launch: Launch, old: unknown): Table {
  const [command, ...args] = [...launch.command, "mcp"];
  const env = { ...launchOf(old).env, ...launch.env };
  return {
    ...fields,
    ...(old as Table | undefined),
    ...(joined ? { command: [command, ...args] } : { command, args }),
    ...(Object.keys(env).length > 0 && { [joined ? "environment" : "env"]: env }),
  };
}

/** Our entry among a client's MCP servers. */
export function serverPart(shape: ServerFile): ServerPart {
  const { file, listed, blank } = shape;
  const format = FORMATS[shape.format ?? "json"];

  function find(
    text: string,
    launch: Launch,
  ): { at: Path; entries: [string | number, unknown][]; ours?: [string | number, unknown] } {
    const root = readTable(format, text);
    const at = shape.at?.(root) ?? ["mcpServers"];
    const servers = valueAt(root, at) ?? (listed ? [] : {});
    if (!(listed ? Array.isArray(servers) : isTable(servers))) {
      throw new Error(`its "${at.join(".")}" is not a ${listed ? "list" : "table"} of servers`);
    }
    const entries = Array.isArray(servers) ? [...servers.entries()] : Object.entries(servers);
    return { at, entries, ours: entries.find(([, entry]) => isOurs(entry, launch)) };
  }

  return {
    kind: "server",
    file,
    blank,
    add(text, launch) {
      const { at, entries, ours } = find(text, launch);
      if (ours) return edit(format, text, [...at, ours[0]], entryFor(shape, launch, ours[1]));
      const taken = entries.map(([key, entry]) => (listed ? valueAt(entry, ["name"]) : key));
      const name = NAMES.find((each) => !taken.includes(each));
      if (!name) throw new Error(`other servers have the names ${NAMES.join(", ")}`);
      const entry = entryFor(shape, launch, listed ? { name } : undefined);
      return edit(format, text, [...at, listed ? entries.length : name], entry);
    },
    remove(text, launch) {
      const { at, ours } = find(text, launch);
      return ours ? prune(format, text, [...at, ours[0]]) : text;
    },
    configured(text, launch) {
      const { ours } = find(text, launch);
      return ours && launchOf(ours[1]);
    },
  };
}
