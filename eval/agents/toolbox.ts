import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { messageOf } from "../../core/errors.ts";
import { VERSION } from "../../platform/version.ts";
import type { ToolCall, Window } from "./agent.ts";

/** As OpenAI's API declares a function. */
export interface Declared {
  readonly name: string;
  readonly description: string | undefined;
  readonly parameters: unknown;
}

/** The tools of a window's MCP servers, for a model that has no client of its own. */
export class Toolbox implements AsyncDisposable {
  readonly declared: Declared[] = [];
  /** What the servers say about using them. */
  readonly instructions: string[] = [];
  readonly calls: ToolCall[] = [];
  readonly #clients: Client[] = [];
  readonly #tools = new Map<string, { client: Client; name: string }>();

  async connect({ wiring, folder, env }: Window, signal: AbortSignal): Promise<void> {
    for (const [server, launch] of Object.entries(wiring.mcpServers)) {
      const client = new Client({ name: "memory-eval", version: VERSION });
      this.#clients.push(client);
      const variables = { ...env, ...launch.env } as Record<string, string>;
      const transport = new StdioClientTransport({ ...launch, env: variables, cwd: folder, stderr: "ignore" });
      await client.connect(transport, { signal }).catch((error: unknown) => {
        throw new Error(`Cannot start the MCP server ${server}: ${messageOf(error)}`);
      });
      this.instructions.push(client.getInstructions() ?? "");
      for (const { name, description, inputSchema } of (await client.listTools(undefined, { signal })).tools) {
        const fullName = `mcp__${server}__${name}`;
        if (wiring.withheld.includes(fullName)) continue;
        this.declared.push({ name: fullName, description, parameters: inputSchema });
        this.#tools.set(fullName, { client, name });
      }
    }
  }

  /** A call that the model got wrong is answered in words, so that it can try again. A server that fails rejects. */
  async call(fullName: string, json: string, signal: AbortSignal): Promise<string> {
    const tool = this.#tools.get(fullName);
    if (!tool) return `There is no tool ${fullName}.`;
    let given: Record<string, unknown>;
    try {
      given = { ...JSON.parse(json || "{}") };
    } catch {
      return "The arguments are not JSON.";
    }
    this.calls.push({ name: fullName, input: given });
    const { content } = await tool.client.callTool({ name: tool.name, arguments: given }, { signal });
    return content.flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n");
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all(this.#clients.map((client) => client.close()));
  }
}
