import { PassThrough } from "node:stream";
import type { Server } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { DaemonClient } from "../daemon/client.ts";
import type { Settings } from "../home/settings.ts";
import { localTimeZone } from "../platform/process.ts";
import { callerOf } from "../rpc/local-caller.ts";
import { createMcpServer, type Transport } from "./server.ts";
import { isDesktopApp, isStartedOutside, Workspace } from "./workspace.ts";

/**
 * Serves one client until its stdin ends. A fault in the settings or the store is the result of a tool call, where the
 * person sees it, and never a failed start, where they do not.
 */
export function serveOnStdio(readSettings: () => Promise<Settings>): void {
  let daemon: DaemonClient | undefined;
  const workspace = new Workspace();

  const connect: Transport["connect"] = async (peer, tool, folder) => {
    if (!daemon) {
      const settings = await readSettings();
      daemon ??= new DaemonClient(settings, callerOf(settings, "mcp"));
    }
    const { call } = daemon;
    const project = await workspace.projectOf(peer, folder, tool.isScoped ?? false);
    return {
      call: (name, input, caller) => call(name, input, { project, ...caller }),
      timeZone: localTimeZone(),
      needsFolder: project === undefined && !folder && !isDesktopApp(peer),
    };
  };

  function create(): Server {
    const server = createMcpServer({ where: isStartedOutside() ? "outside" : "inside", connect });
    server.setNotificationHandler("notifications/roots/list_changed", () => workspace.rootsChanged());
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
