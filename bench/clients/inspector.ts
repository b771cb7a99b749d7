import { dirname, join } from "node:path";
import { installClient } from "./install.ts";
import { report } from "./report.ts";
import { MEMORY, Sandbox } from "./sandbox.ts";

/** Arguments for each tool, in an order that gives each something to work on, and what its answer holds. */
const CALLS: Record<string, [string[], string]> = {
  store_memory: [["content=We deploy on Fridays"], '"stored":1'],
  recall_memory: [["query=release day"], "Fridays"],
  update_memory: [["memory_id=1", "new_content=We deploy on Mondays"], '"updated":1'],
  get_memory: [["id=1"], "Mondays"],
  // The inspector cannot ask a person, so a refusal is the right answer.
  approve_memory: [["id=1", "content=We deploy on Mondays"], "memory review"],
  forget_memory: [["id=1"], "forgotten"],
};

/** The MCP inspector's command line lists the tools and calls each. */
export async function checkInspector(): Promise<void> {
  await using sandbox = new Sandbox();
  const inspector = installClient("mcp-inspector");
  const inspect = async <Result>(...args: string[]): Promise<Result> => {
    // It reads its own version from a path that is relative to the working folder.
    const cwd = join(dirname(inspector), "..", "@modelcontextprotocol", "inspector", "cli");
    return JSON.parse((await sandbox.run([inspector, "--cli", MEMORY, "mcp", "--method", ...args], { cwd })).stdout);
  };
  const names = (await inspect<{ tools: { name: string }[] }>("tools/list")).tools.map(({ name }) => name).sort();
  report("the inspector lists the tools", names.join() === Object.keys(CALLS).sort().join(), names.join(", "));
  for (const [name, [given, expected]] of Object.entries(CALLS)) {
    const { content } = await inspect<{ content: { text: string }[] }>(
      "tools/call",
      "--tool-name",
      name,
      "--tool-arg",
      ...given,
    );
    report(`the inspector calls ${name}`, content[0].text.includes(expected), content[0].text.slice(0, 90));
  }
}
