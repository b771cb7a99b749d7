import type { ErrorCode } from "../core/errors.ts";
import type { Caller } from "../core/model/caller.ts";
import type { Settings } from "../home/settings.ts";
import { LineSplitter } from "../platform/lines.ts";

/** What decides which store is opened and how. Every client of one daemon must agree on them. */
export const STORE_SETTINGS = ["database_url", "neo4j_uri", "model_dir", "backend"] as const;
export type StoreChoice = Pick<Settings, (typeof STORE_SETTINGS)[number]>;

/** One JSON value a line, each way. Fields are only ever added, as daemons serve older clients. */
export interface Request {
  id: number;
  version: string;
  store: StoreChoice;
  operation: string;
  input: unknown;
  caller: Caller;
  /** The client will show notices to a person, so they may be handed over, once. */
  notices?: boolean;
}

/** With no id it is a heartbeat: the daemon is still working. */
export interface Reply {
  id?: number;
  result?: unknown;
  error?: { code: ErrorCode; message: string };
  /** The daemon is leaving, and did not act. Send the request to the next one. */
  leaving?: true;
  notices?: string[];
}

export const HEARTBEAT_MS = 3000;

export function encode(message: Request | Reply): string {
  return `${JSON.stringify(message)}\n`;
}

/** Takes a socket's bytes as they come. Throws at a line that is not JSON. */
export function messageReader<Message>(handle: (message: Message) => void): (bytes: Uint8Array) => void {
  const decoder = new TextDecoder();
  const splitter = new LineSplitter();
  return (bytes) => {
    for (const { text } of splitter.push(decoder.decode(bytes, { stream: true }))) handle(JSON.parse(text ?? ""));
  };
}
