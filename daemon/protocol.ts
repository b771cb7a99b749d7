import type { Socket } from "node:net";
import type { Caller } from "../core/caller.ts";
import type { ErrorCode } from "../core/errors.ts";
import type { Settings } from "./settings.ts";

/** What decides which store is opened and how. Every client of one owner must agree on them. */
export const STORE_SETTINGS = ["database_url", "neo4j_uri", "model_dir", "backend"] as const;
export type StoreChoice = Pick<Settings, (typeof STORE_SETTINGS)[number]>;

/** One JSON value a line, each way. Fields are only ever added, as owners serve older clients. */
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

/** With no id it is a heartbeat: the owner is still working. */
export interface Reply {
  id?: number;
  result?: unknown;
  error?: { code: ErrorCode; message: string };
  /** The owner is leaving, and did not act. Send the request to the next one. */
  leaving?: true;
  notices?: string[];
}

export const HEARTBEAT_MS = 3000;

export function send(socket: Socket, message: Request | Reply): void {
  if (socket.writable) socket.write(`${JSON.stringify(message)}\n`);
}

/** Ends the connection at the first line that is not JSON. */
export function onMessage<Message>(socket: Socket, handle: (message: Message) => void): void {
  let partial = "";
  socket.setEncoding("utf8");
  socket.on("data", (chunk: string) => {
    const lines = chunk.split("\n");
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? "";
    try {
      for (const line of lines) handle(JSON.parse(line));
    } catch {
      socket.destroy();
    }
  });
}
