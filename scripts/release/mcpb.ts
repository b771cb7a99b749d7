import { readFileSync } from "node:fs";
import { strToU8, zipSync } from "fflate";
import project from "../../package.json" with { type: "json" };
import { WITHOUT_BUN_VARIABLES } from "../../platform/shell.ts";
import type { Executable } from "../bundle/executable.ts";
import { executableName } from "../bundle/targets.ts";

/** A ZIP entry's attributes, when made on Unix, carry the file's mode in their upper half. */
const EXECUTABLE_ON_UNIX = { os: 3, attrs: 0o100755 * 2 ** 16 };

/** An MCP bundle, which Claude Desktop installs when it is opened: a ZIP of the server and its manifest. */
export function desktopBundle(
  { path, target }: Pick<Executable, "path" | "target">,
  documents: Record<string, string>,
): Uint8Array {
  const server = `server/${executableName("memory", target)}`;
  const program = `\${__dirname}/${server}`;
  // Claude Desktop unpacks every file as 0600, whatever its mode in the ZIP.
  const start =
    target.platform === "win32"
      ? { command: program, args: ["mcp"] }
      : { command: "/bin/sh", args: ["-c", '[ -x "$0" ] || /bin/chmod u+x "$0"; exec "$0" mcp', program] };
  const manifest = {
    manifest_version: "0.3",
    name: project.name,
    display_name: "Memory",
    version: project.version,
    description: project.description,
    author: { name: "The memory authors" },
    license: project.license,
    server: { type: "binary", entry_point: server, mcp_config: { ...start, env: WITHOUT_BUN_VARIABLES } },
    tools_generated: true,
    compatibility: { platforms: [target.platform] },
  };
  const texts = Object.entries({ "manifest.json": JSON.stringify(manifest, null, 2), ...documents });
  return zipSync({
    ...Object.fromEntries(texts.map(([name, text]) => [name, strToU8(text)])),
    [server]: [readFileSync(path), { level: 3, ...EXECUTABLE_ON_UNIX }],
  });
}
