import { PassThrough } from "node:stream";
import { fileURLToPath } from "node:url";
import type { Server } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { resolveProject } from "../clients/project.ts";
import type { ProjectRef } from "../core/caller.ts";
import { OwnerClient } from "../daemon/client.ts";
import { callerOf } from "../daemon/local-caller.ts";
import type { Settings } from "../daemon/settings.ts";
import { localTimeZone } from "../platform/process.ts";
import { createMcpServer } from "./server.ts";
import type { Connection } from "./tool.ts";

const ROOTS_TIMEOUT_MS = 2000;
/** Claude Desktop starts its servers in a folder that means nothing. */
const DESKTOP_APP = "claude-ai";

/**
 * Serves one client until its stdin ends. A fault in the settings or the store is the result of a tool call, where the
 * person sees it, and never a failed start, where they do not.
 */
export function serveOnStdio(readSettings: () => Promise<Settings>): void {
  let owner: OwnerClient | undefined;
  let project: Promise<ProjectRef | undefined> | undefined;

  async function connect(server: Server): Promise<Connection> {
    if (!owner) {
      const settings = await readSettings();
      owner ??= new OwnerClient(settings, callerOf(settings, "mcp"));
    }
    const { call } = owner;
    project ??= projectOf(server);
    const here = await project;
    return {
      call: (name, input, caller) => call(name, input, { project: here, ...caller }),
      timeZone: localTimeZone(),
    };
  }

  function create(): Server {
    const server = createMcpServer(connect);
    server.setNotificationHandler("notifications/roots/list_changed", () => {
      project = undefined;
    });
    return server;
  }

  process.stdout.on("error", () => process.exit(0));
  serveStdio(create, { transport: new StdioServerTransport(requests(), process.stdout) });
}

/**
 * Stdin without a byte order mark. Its end is not passed on, as the transport would drop the replies that are still due:
 * the process ends by itself once they are out.
 */
function requests(): PassThrough {
  const stream = new PassThrough();
  const decoder = new TextDecoder();
  process.stdin.on("data", (chunk: Buffer) => stream.write(decoder.decode(chunk, { stream: true })));
  process.stdin.on("end", () => stream.write("\n"));
  return stream;
}

async function projectOf(server: Server): Promise<ProjectRef | undefined> {
  const folder = (await firstRoot(server)) ?? process.env.CLAUDE_PROJECT_DIR;
  if (folder) return resolveProject(folder);
  return server.getClientVersion()?.name === DESKTOP_APP ? undefined : resolveProject(process.cwd());
}

async function firstRoot(server: Server): Promise<string | undefined> {
  if (!server.getClientCapabilities()?.roots) return undefined;
  try {
    const { roots } = await server.listRoots(undefined, { timeout: ROOTS_TIMEOUT_MS });
    return fileURLToPath(roots[0].uri);
  } catch {
    // It has none, or it speaks a revision in which servers cannot ask.
    return undefined;
  }
}
