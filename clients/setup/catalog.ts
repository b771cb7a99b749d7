/** The clients as setup sees them: the parts that it puts into each one's files. */

import { existsSync } from "node:fs";
import { programsOnPath } from "../../platform/app-folders.ts";
import type { Adapter } from "../adapter.ts";
import { ADAPTERS, adapterNamed } from "../registry.ts";
import { hooksPart } from "./hooks-part.ts";
import { instructionsPart } from "./instructions-part.ts";
import type { Part, ServerPart } from "./part.ts";
import { serverPart } from "./server-part.ts";

export interface Client {
  readonly id: string;
  readonly title: string;
  readonly installed: boolean;
  readonly server: ServerPart;
  /** Its hooks, its standing instructions and any second file of servers. */
  readonly extras: readonly Part[];
  /** What the person must do before the change takes effect. */
  readonly nextStep: string;
}

function clientOf(adapter: Adapter): Client {
  const { id, title } = adapter;
  const { signs, program, servers, hooks, instructions, nextStep = "restart it" } = adapter.files();
  const installed = signs.some((path) => existsSync(path)) || (!!program && programsOnPath(program).length > 0);
  const [server, ...others] = servers.map(serverPart);
  const extras = [
    ...others,
    ...(hooks ? [hooksPart(hooks, adapter)] : []),
    ...(instructions ? [instructionsPart(instructions)] : []),
  ];
  return { id, title, installed, server, extras, nextStep };
}

export function allClients(): Client[] {
  return ADAPTERS.map(clientOf);
}

export function clientNamed(name: string): Client {
  return clientOf(adapterNamed(name));
}
