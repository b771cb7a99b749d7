import { cpSync, mkdirSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import * as z from "zod";
import { MemoryError } from "../../core/errors.ts";
import { validate } from "../../core/validation.ts";
import { readDocument } from "../read-document.ts";
import { anchoredLine, anchoredPath } from "../relative-paths.ts";
import { outputOf } from "../run-process.ts";
import type { Contents } from "../suite.ts";
import { hooks, servers } from "../wiring.ts";
import { type Subject, type TestStore, windowEnvironment, workFolder } from "./subject.ts";

/** Stands for a throwaway folder, new for each store, in which the other memory must keep all that it has. */
const STATE = "{state}";

const description = z.object({
  name: z.string().optional(),
  mcpServers: servers.default({}),
  hooks: hooks.default({}),
  /** The folder with the person's real data, which is copied into the throwaway one. */
  copy: z.string().optional(),
  /** A shell command that stores the records which it reads on stdin, as JSON Lines. */
  load: z.string().optional(),
  /** Tools that change the store, and so are not offered while a question is asked. */
  writing_tools: z.array(z.string()).default([]),
});
type Description = z.output<typeof description>;

function checked(document: unknown): Description {
  const described = validate(description, document);
  if (Object.keys({ ...described.mcpServers, ...described.hooks }).length === 0) {
    throw new Error("it has neither mcpServers nor hooks");
  }
  if (!JSON.stringify([described.mcpServers, described.hooks]).includes(STATE)) {
    throw new Error(`nothing in it names ${STATE}, so the test would write to that memory's real store`);
  }
  return described;
}

/** Like `copy`, the programs that a description names are found from its own folder. */
function anchored(described: Description, folder: string): Description {
  const handlers = Object.values(described.hooks).flatMap((groups) => groups.flatMap((group) => group.hooks));
  for (const launch of [...Object.values(described.mcpServers), ...handlers]) {
    launch.command = (launch.args ? anchoredPath : anchoredLine)(launch.command, folder);
    launch.args &&= launch.args.map((word) => anchoredPath(word, folder));
  }
  return { ...described, load: described.load && anchoredLine(described.load, folder) };
}

function storeOf(path: string, template: Description, scratch: string, name: string): TestStore {
  const state = join(scratch, name, "state");
  const folder = workFolder(scratch, name);
  const { mcpServers, hooks, copy, load, writing_tools }: Description = JSON.parse(
    JSON.stringify(template),
    (_, value) => (typeof value === "string" ? value.replaceAll(STATE, () => state) : value),
  );
  const lacks = (field: string, purpose: string): MemoryError =>
    new MemoryError("refused", `Cannot fill that memory: ${path} has no "${field}". Add it, with ${purpose}.`);

  async function fill(contents: Contents, signal: AbortSignal): Promise<void> {
    mkdirSync(state, { recursive: true });
    if (contents === "own") {
      if (copy === undefined) throw lacks("copy", "the folder that holds its data");
      cpSync(resolve(dirname(path), copy), state, { recursive: true, dereference: true });
    } else if (contents.length > 0) {
      if (load === undefined) throw lacks("load", "a command that stores JSON Lines from stdin");
      const stdin = contents.map((record) => `${JSON.stringify(record)}\n`).join("");
      await outputOf("The load command", {
        command: load,
        cwd: folder,
        env: windowEnvironment(scratch),
        stdin,
        signal,
      });
    }
  }

  const { Stop: _stop, SessionEnd: _end, ...reading } = hooks;
  const writing = Object.keys(mcpServers).flatMap((server) => writing_tools.map((tool) => `mcp__${server}__${tool}`));
  return {
    folder,
    fill,
    wiring: (access) =>
      access === "write" ? { hooks, mcpServers, withheld: [] } : { hooks: reading, mcpServers, withheld: writing },
    evidence: ({ evidence, expected }) => evidence ?? expected.texts ?? [],
  };
}

/** Anybody's memory, from a file that gives its MCP servers and hooks as Claude Code takes them. */
export function otherMemory(scratch: string, path: string): Subject {
  const remedy = `Describe the memory with mcpServers, hooks or both, and point its data at ${STATE}.`;
  const described = anchored(readDocument(path, remedy, checked), dirname(path));
  return {
    name: described.name ?? basename(path),
    limits: [
      "Another memory cannot be looked into, so a miss is only told apart by whether the text reached the model.",
      "No transcript is saved. A memory that captures only from transcripts, or after its hooks have ended, does worse here than in use.",
    ],
    store: (name) => storeOf(path, described, scratch, name),
    async [Symbol.asyncDispose]() {},
  };
}
