import { hookSettings } from "../../clients/setup/hook-settings.ts";
import { KEYLESS_AGENT } from "../../core/access/actor.ts";
import { MemoryError } from "../../core/errors.ts";
import { frameMemories } from "../../core/injection/frame.ts";
import type { Caller } from "../../core/model/caller.ts";
import type { TransferRecord } from "../../core/model/records.ts";
import type { ExportPage } from "../../core/operations/export.ts";
import { pagesOf } from "../../core/queue.ts";
import { scrubSecrets } from "../../core/scrub/secrets.ts";
import { chainOf, type Trace } from "../../core/why/chain.ts";
import { type Call, DaemonClient } from "../../daemon/client.ts";
import { resolveProject } from "../../home/project.ts";
import { asEnvironment, readSettings, type Settings } from "../../home/settings.ts";
import { localTimeZone, selfCommand } from "../../platform/process.ts";
import { VERSION } from "../../platform/version.ts";
import { callerOf } from "../../rpc/local-caller.ts";
import { type Plan, recallOf } from "../plan.ts";
import { type Contents, expectsWords, type Question } from "../suite.ts";
import { withUnimported } from "../unimported.ts";
import { hooks, type Wiring } from "../wiring.ts";
import { type Access, type Search, type Subject, scratchHome, type TestStore, workFolder } from "./subject.ts";

const BATCH = 200;
/** Within what `why` takes. */
const EVIDENCE = { texts: 50, length: 4000 };
/** A hook that gives up in silence would turn a slow machine into misses. */
const HOOK_DEADLINE_MS = 600_000;
const WITHHELD: Record<Access, string[]> = {
  write: ["approve_memory"],
  read: ["approve_memory", "store_memory", "update_memory", "forget_memory"],
};

/** The person who runs the experiment. Their store is only ever read. */
export interface Person {
  readonly settings: Settings;
  readonly caller: Caller;
  readonly call: Call;
}

/** One user of a throwaway home, reached by the real hooks, the real MCP server and the real recall. */
class OurStore implements TestStore {
  readonly folder: string;
  readonly #env: Record<string, string>;
  readonly #call: Call;
  readonly #person: Person;
  readonly #plan: Plan;
  /** The texts of the person's own memories, when this is their copy. */
  #own: string[] | undefined;

  constructor(folder: string, env: Record<string, string>, call: Call, person: Person, plan: Plan) {
    this.folder = folder;
    // The home folder is no project. So a person who is in none recalls from all projects here too.
    this.#env = person.caller.project ? env : { ...env, HOME: folder, USERPROFILE: folder };
    const project = (): Caller["project"] => person.caller.project && resolveProject(folder);
    this.#call = (name, input) => call(name, input, { user: env.MEMORY_USER, project: project() });
    this.#person = person;
    this.#plan = plan;
  }

  async fill(contents: Contents, signal: AbortSignal): Promise<void> {
    if (contents === "own") await this.#copy(signal);
    else for (const records of pagesOf(contents, BATCH)) await this.#import(records, signal);
    // The models are loaded now, so that no trial is timed with that.
    await this.#call("recall", { query: "ready", peek: true });
  }

  wiring(access: Access): Wiring {
    const command = selfCommand();
    const env = { ...this.#env, ...asEnvironment({ capture: access === "write" }) };
    return {
      hooks: hooks.parse(hookSettings({ command, env }).hooks),
      mcpServers: { memory: { command: command[0], args: [...command.slice(1), "mcp"], env } },
      withheld: WITHHELD[access].map((tool) => `mcp__memory__${tool}`),
    };
  }

  async recall({ text, asOf }: Question): Promise<string> {
    const { memories } = await this.#call("recall", { query: text, as_of: asOf, ...recallOf(this.#plan), peek: true });
    return frameMemories(memories, localTimeZone());
  }

  evidence({ evidence, expected: { texts = [], patterns = [], reference } }: Question): string[] {
    const matched = patterns.flatMap((pattern) =>
      (this.#own ?? []).flatMap((text) => pattern.exec(text)?.[0].trim() || []),
    );
    const given = evidence?.map((text) => scrubSecrets(text).text.slice(0, EVIDENCE.length)).filter(Boolean);
    const wanted = given?.length ? given : [...texts, ...matched, ...(reference ? [reference] : [])];
    return [...new Set(wanted.length > 0 ? wanted : patterns.map(String))].slice(0, EVIDENCE.texts);
  }

  async trace(question: Question, search?: Search): Promise<Trace> {
    const as_of = this.#plan.via === "recall" ? question.asOf : undefined;
    const recalled = search ?? { query: question.text, as_of, ...recallOf(this.#plan) };
    const sought = { expect: this.evidence(question), words: expectsWords(question) };
    const traced = await this.#call("why", { ...recalled, ...sought });
    if (!this.#own || traced.stages[0].cause !== "absent") return traced;
    const { memory } = await this.#person.call("why", { query: question.text, fast: true, ...sought });
    if (memory?.visibility !== "private") return withUnimported(traced, sought.expect);
    const detail = `#${memory.id} holds it, but it is private, so no agent is given it.`;
    const remedy = "Remember it again without --private, if agents may know it.";
    return { ...traced, ...chainOf([`It is in #${memory.id}.`], { cause: "scope", detail, remedy }) };
  }

  /** Takes only what the person's agent may read. The rest is not even in the copy, so no way of asking can send it. */
  async #copy(signal: AbortSignal): Promise<void> {
    const { call } = this.#person;
    const projects = new Set<unknown>();
    this.#own = [];
    let cursor: ExportPage["cursor"] = null;
    do {
      const page: ExportPage = await call("export", { cursor }, { agent: KEYLESS_AGENT });
      // An agent's key reads its own private memories, and the copy is read without a key.
      const records = page.records.map((each) =>
        "content" in each ? { ...each, visibility: "shared" as const } : each,
      );
      await this.#import(records, signal);
      for (const memory of records.filter((record) => "content" in record)) {
        this.#own.push(memory.content);
        projects.add(memory.project);
      }
      cursor = page.cursor;
    } while (cursor);
    const current = (await call("project.list", {})).projects.find((project) => project.current);
    if (current && projects.has(current.name)) await this.#call("project.link", { name: current.name });
  }

  async #import(records: TransferRecord[], signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    const [error] = (await this.#call("import", { records, trust: true })).errors;
    if (error) throw new MemoryError("refused", `Cannot fill the store under test: ${error.message} Mend that record.`);
  }
}

/** This program, in a home of its own under `scratch`, with the person's models and none of their servers. */
export async function ourMemory(scratch: string, person: Person, plan: Plan): Promise<Subject> {
  const { backend, model_dir } = person.settings;
  const env = {
    ...asEnvironment({ backend, model_dir }),
    ...(process.env.MEMORY_NOW && { MEMORY_NOW: process.env.MEMORY_NOW }),
    MEMORY_HOME: scratchHome(scratch),
    MEMORY_HOOK_DEADLINE_MS: String(HOOK_DEADLINE_MS),
  };
  const settings = await readSettings({}, env);
  const client = new DaemonClient(settings, callerOf(settings, "shell"));
  return {
    name: `memory ${VERSION}`,
    limits: [],
    store: (name) => new OurStore(workFolder(scratch, name), { ...env, MEMORY_USER: name }, client.call, person, plan),
    async [Symbol.asyncDispose]() {
      await client.stop();
      await client.close();
    },
  };
}
