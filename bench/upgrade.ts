/** Has an older executable write a home, and opens copies of it with this one, killing the daemon on its way up. */
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual, parseArgs } from "node:util";
import { Home, until } from "../tests/support/home.ts";
import { daemonsOf, killDaemon } from "../tests/support/system.ts";

type Line = Record<string, unknown>;

export async function run(args: string[]): Promise<void> {
  const options = {
    from: { type: "string" },
    size: { type: "string", default: "3000" },
    kills: { type: "string", default: "12" },
  } as const;
  const { from, size, kills } = parseArgs({ args, options }).values;
  if (!from) throw new Error("Name the older executable: --from PATH");
  await using old = new Home();
  const before = written(old, from, Number(size));
  let whole = 0;
  const rounds = Number(kills) + 1;
  for (let round = 0; round < rounds; round++) {
    await using home = new Home();
    cpSync(old.path, home.path, { recursive: true });
    // The last round has only the snapshots to go by.
    if (round === rounds - 1) rmSync(join(home.path, "db"), { recursive: true });
    const client = home.spawn(["status"]);
    await until(() => daemonsOf(home).length > 0);
    await Bun.sleep(200 + 150 * round);
    client.kill("SIGKILL");
    await killDaemon(home);
    const after = linesOf((await home.run(["export", "-"])).stdout);
    const missing = before.filter(
      (line, at) => !Object.entries(line).every(([field, value]) => isDeepStrictEqual(after[at]?.[field], value)),
    );
    if (missing.length === 0 && after.length === before.length) whole++;
    else console.log(`Round ${round}: ${missing.length} records differ, such as ${JSON.stringify(missing[0])}`);
  }
  console.log(`${whole} of ${rounds} homes opened whole after a kill, with ${before.length} records each.`);
  if (whole < rounds) process.exitCode = 1;
}

/** Without vectors, which a newer model makes again, and without the edges that follow from them. */
function linesOf(snapshot: string): Line[] {
  const lines: Line[] = snapshot
    .trim()
    .split("\n")
    .slice(1, -1)
    .map((line) => JSON.parse(line));
  return lines
    .filter((line) => line.type !== "links" || line.superseded_by)
    .map(({ vectors: _vectors, edges: _edges, ...line }) => line);
}

function written(home: Home, executable: string, size: number): Line[] {
  const run = (...args: string[]): string => {
    const { success, stdout, stderr } = Bun.spawnSync([executable, ...args], { env: home.env, cwd: home.dir });
    if (!success) throw new Error(`${args.join(" ")} failed: ${stderr}`);
    return stdout.toString();
  };
  run("remember", "Staging listens on port 8080", "--project", "shop", "--pin");
  run("remember", "Staging now listens on port 9090", "--project", "shop");
  run("remember", "The safe is behind the painting");
  run("forget", "3", "--purge", "--yes");
  run("agent", "add", "coder");
  run(
    "import",
    home.write("many.txt", Array.from({ length: size }, (_, day) => `On day ${day} the tide was high`).join("\n")),
  );
  run("stop");
  for (const id of ["10", "11", "12"]) run("update", id, `Memory ${id} was edited`);
  run("forget", "11", "13");
  run("pin", "12");
  const snapshot = run("export", "-");
  run("stop");
  return linesOf(snapshot);
}
