import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { COMMAND, type Home } from "./home.ts";

/** A window of an agent client: the 1.x SDK's client, on which most are built, talking to `memory mcp`. */
export async function openWindow(
  home: Home,
  { cwd = home.dir, client = new Client({ name: "test", version: "1.0.0" }) } = {},
) {
  const [command, ...args] = COMMAND;
  const transport = new StdioClientTransport({
    command,
    args: [...args, "mcp"],
    cwd,
    env: home.env as Record<string, string>,
  });
  await client.connect(transport);
  return {
    client,
    pid: transport.pid,
    /** The tool's JSON, with `isError` added when it failed. */
    async call(name: string, given: Record<string, unknown>) {
      const { content, isError } = await client.callTool({ name, arguments: given });
      return { ...JSON.parse((content as { text: string }[])[0].text), ...(isError ? { isError } : {}) };
    },
    [Symbol.asyncDispose]: () => client.close(),
  };
}
