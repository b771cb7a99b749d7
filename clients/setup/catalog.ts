/** The clients as setup sees them: the parts that it puts into each one's files. */

import { existsSync } from "node:fs";
import { join } from "node:path";
import { programsOnPath } from "../../platform/app-folders.ts";
import type { Adapter } from "../adapter.ts";
import { ADAPTERS, adapterNamed } from "../registry.ts";
import { hooksPart } from "./hooks-part.ts";
import { instructionsPart } from "./instructions-part.ts";
import type { Part } from "./part.ts";
import { scriptPart } from "./script-part.ts";
import { serverPart } from "./server-part.ts";

export interface Client {
  readonly id: string;
  readonly title: string;
  readonly installed: boolean;
  /** Its servers, the main one first, then its hooks and its standing instructions. */
  readonly parts: readonly Part[];
  /** What the person must do before the change takes effect. */
  readonly nextStep: string;
}

function clientOf(adapter: Adapter): Client {
  const { id, title } = adapter;
  const { signs, program, servers, hooks, instructions, nextStep = "restart it" } = adapter.files();
  const installed = signs.some((path) => existsSync(path)) || (!!program && programsOnPath(program).length > 0);
  const scripts = Object.entries(adapter.hooks?.scripts ?? {}).map(([name, script]) =>
    scriptPart(join(hooks ?? "", name), script),
  );
  const parts = [
    ...servers.map(serverPart),
    ...(hooks && scripts.length === 0 ? [hooksPart(hooks, adapter)] : scripts),
    ...(instructions ? [instructionsPart(instructions)] : []),
  ];
  return { id, title, installed, parts, nextStep };
}

export function allClients(): Client[] {
  return ADAPTERS.map(clientOf);
}

export function clientNamed(name: string): Client {
  return clientOf(adapterNamed(name));
}
