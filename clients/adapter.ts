/**
 * All that we know of one agent client is its adapter: its config files, its hooks, and its history on disk. Hooks and
 * history are turned into the events of core/capture/events.ts, so nothing else needs to know the client.
 *
 * Every adapter is loaded ahead of each prompt and tool call. So it only describes, and loads what is heavy when asked.
 */

import type { SessionEvent, SessionInfo } from "../core/capture/events.ts";
import type { HookAnswer } from "../core/injection/hook.ts";
import type { HookEvent } from "../core/injection/hook-events.ts";
import type { ProjectRef } from "../core/model/caller.ts";
import type { MemoryRecord } from "../core/model/records.ts";
import type { Sample } from "../transfer/format.ts";
import type { ChangedFile } from "./files.ts";
import type { Path, Table } from "./setup/formats/format.ts";
import type { Launch } from "./setup/launch.ts";

export interface Adapter {
  /** What `memory setup`, `--client` and `--format` take, and what a captured memory's `client` says. */
  readonly id: string;
  readonly title: string;
  readonly nicknames?: readonly string[];
  /** Where it keeps its settings on this machine. */
  files(): ClientFiles;
  readonly hooks?: Hooks;
  history?(): Promise<History>;
  /** Other clients whose histories `--format` takes under this one's name too. */
  readonly covers?: readonly string[];
}

export interface ClientFiles {
  /** It is installed if one of these files or folders is there, or its program is on the PATH. */
  readonly signs: readonly string[];
  readonly program?: string;
  /** The files that list its MCP servers, the main one first. None, for a client that has no MCP. */
  readonly servers: readonly ServerFile[];
  /** The JSON file that lists its hooks, or the folder for its `scripts`. */
  readonly hooks?: string;
  /** The Markdown file of its standing instructions. */
  readonly instructions?: string;
  /** What the person must do before a change takes effect. The default is to restart it. */
  readonly nextStep?: string;
}

/** The default is JSON, with a table of servers by name under `mcpServers`. */
export interface ServerFile {
  readonly file: string;
  readonly format?: "json" | "toml" | "yaml";
  /** Where the servers are. */
  readonly at?: (root: Table) => Path;
  /** Servers are a list of entries that each have a `name`, not a table by name. */
  readonly listed?: boolean;
  /** The program and its arguments are one `command` list, and variables are under `environment`. */
  readonly joined?: boolean;
  /** What every entry has besides. */
  readonly fields?: Table;
  /** What a new file starts as. */
  readonly blank?: string;
}

export type Payload = Record<string, unknown>;

export interface Handler {
  readonly command: string;
  readonly timeout: number;
  readonly matcher?: string;
}

export interface Hooks {
  /** By the client's own name for each: our event, and the tools that it is for. */
  readonly events: Readonly<Record<string, { event: HookEvent; matcher?: string }>>;
  /** One entry of its list of hooks for an event. The timeout is in seconds. */
  entry?(handler: Handler): Table;
  /** For a client that runs files and has no such list: each file's text, by its name. */
  readonly scripts?: Readonly<Record<string, (launch: Launch) => string>>;
  /** The client whose file of hooks this one reads, and has no other. */
  readonly sharedWith?: string;
  /** What a new file of hooks starts as. */
  readonly blank?: string;
  /** On Windows it runs a hook's line after a pipe, where no variable can be set. */
  readonly isPiped?: boolean;
  /** It stops the prompt or hides the tool's result when a hook fails, as one does whose program is gone. */
  readonly failsClosed?: boolean;
  /** It may compact its context without a hook's knowing, so rules are told again after this many prompts. */
  readonly remindEvery?: number;
  /** Its model gets an answer only after a tool call, so the first one brings the session's start. */
  readonly startsAtTool?: boolean;
  /** It can show the person a message that its model does not get. */
  readonly canNotify: boolean;
  /** Whether a payload is this client's, although it came through another's hooks. */
  claims?(payload: Payload): boolean;
  /** No field of a payload is relied on to be there. `at` is now. */
  read(event: HookEvent, payload: Payload, at: number): HookCall;
  /** What to print. Empty for an empty answer. */
  write(event: HookEvent, answer: HookAnswer, payload: Payload): string;
}

/** What a client told its hook. */
export interface HookCall {
  readonly session: string | undefined;
  /** Where the session started. */
  readonly folder: string | undefined;
  readonly events: readonly SessionEvent[];
  /** What to answer, if it is not the prompt among the events. */
  readonly request?: string;
  /** Only for a client whose history has `transcripts`. */
  readonly transcript?: string;
  readonly subagent?: string;
  /** Undefined where the client does not say. */
  readonly scripted?: boolean;
  /** The client throws the answer away. */
  readonly unheard?: boolean;
  /** The model has lost what it was told, or is about to, to compaction or a reset. */
  readonly emptied?: boolean;
  readonly forked?: boolean;
}

/** Hears what could not be read. `what` follows "Left out", and `where` is one of the places that it was in. */
export type LeftOut = (what: string, where: string) => void;

export interface History {
  /** Where the client keeps it, whether or not that is there. `project` is the current folder unless it is given. */
  folders(project?: string): string[];
  /** It lies in each project's own folder. */
  readonly inProject?: boolean;
  /** Whether a file that is given to `memory import` is one of its sessions. */
  recognises(sample: Sample): boolean;
  /**
   * All that is in a file or under a folder, oldest first. It tells `leftOut` what it cannot read, and goes on. With
   * `since`, only the sessions that have changed after that time are wanted.
   */
  read(path: string, leftOut: LeftOut, since?: number): AsyncIterable<RecordedSession | RecordedNote>;
  /** For a history that holds commits, and no sessions. */
  countCommits?(path: string): number;
  readonly transcripts?: Transcripts;
}

export interface RecordedSession extends Omit<SessionInfo, "client"> {
  readonly file: string;
  /** Where it started, and on which branch. */
  readonly folder: string | undefined;
  readonly branch?: string | null;
  /** A poorer record of a session. It is read only if the history has had no other. */
  readonly isCopy?: boolean;
  events(): AsyncIterable<SessionEvent> | Iterable<SessionEvent>;
}

/** A memory that the client keeps in a file of its own. */
export interface RecordedNote {
  readonly file: string;
  readonly record: MemoryRecord;
  /** A folder, or a name alone if the folder is gone. */
  readonly project: string | { name: string } | undefined;
}

/** For a client that appends to one file for each session, which is then followed while it grows. */
export interface Transcripts {
  /** The events from a byte offset on. A turn's first event comes with the offset to read that turn again from. */
  read(path: string, from: number): AsyncIterable<{ event: SessionEvent; turnStart?: number }>;
  /** The other transcripts that may be of the same project. */
  beside?(path: string): Promise<ChangedFile[]>;
  sessionIn(path: string): Promise<RecordedSession | undefined>;
  readonly notes?: NoteFiles;
}

/** For a client that keeps memory files of its own. */
export interface NoteFiles {
  /** Where they are for a session's project. */
  folders(transcript: string, project: ProjectRef | undefined): string[];
  read(file: ChangedFile): Promise<MemoryRecord | undefined>;
  /** The `ref` of the note in a file of this name. */
  refOf(name: string): string;
}
