import { expect, test } from "bun:test";
import { copyFileSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { BINARY, Home, ROOT } from "../support/home.ts";
import { CAN_TRACE, CAN_UNSHARE } from "../support/system.ts";

/** Runs a script with no network and its own mounts. `$M` is a lone copy of the executable. */
async function isolated(home: Home, script: string) {
  const M = join(home.folder("alone"), "memory");
  copyFileSync(BINARY, M);
  const shell = Bun.spawn(["unshare", "-rnm", "bash", "-c", `trap '"$M" stop >/dev/null' EXIT\n${script}`], {
    cwd: home.dir,
    env: { ...home.env, M },
    stderr: "pipe",
  });
  const [stdout, stderr] = await Promise.all([shell.stdout.text(), shell.stderr.text()]);
  return { stdout, stderr };
}

test.skipIf(!CAN_UNSHARE || !CAN_TRACE)(
  "the file alone works with no network, sources, Node or temp folder, in a long Cyrillic home",
  async () => {
    await using home = new Home();
    const { stdout } = await isolated(
      home,
      `mount -t tmpfs none '${ROOT}'; mkdir tmp; mount -t tmpfs -o ro none tmp
     export TMPDIR="$PWD/tmp" MEMORY_HOME="$PWD/моя память и ещё очень длинное название папки для сокета/с пробелами"
     strace -f -qq -e trace=socket,connect,fsync,write,writev,sendto,sendmsg -s 60 -o trace env PATH= /bin/sh -c '
       "$M" remember "we deploy on Fridays"; "$M" remember "Кошка спит на диване"
       "$M" recall "release day" -k 1; "$M" recall "where does the cat sleep" -k 1; "$M" stop'`,
    );
    expect(stdout).toMatch(/^1\twe deploy on Fridays\t.*\n2\tКошка спит на диване\t/m);
    const trace = readFileSync(join(home.dir, "trace"), "utf8");
    expect(trace).toContain("AF_UNIX");
    expect(trace).not.toContain("AF_INET");
    // From the second write's request to its reply.
    const [, write] = trace
      .split(/\\"id\\":1,\\"result\\"/)
      .map((part) => part.slice(part.lastIndexOf('\\"id\\":1,\\"version\\"')));
    expect(write).toContain("fsync(");
  },
);

test.skipIf(!CAN_UNSHARE)(
  "a full disk is an error, and with room again every acknowledged memory is there",
  async () => {
    await using home = new Home();
    const { stdout, stderr } = await isolated(
      home,
      `mkdir .memory; mount -t tmpfs -o size=400m none .memory
     "$M" remember "The first note is about ferns"
     cat /dev/zero > .memory/ballast
     "$M" remember "The second note is about mosses"; echo "while full: $?"
     "$M" stop; "$M" remember "The third note is about lichen"; echo "restarted: $?"
     rm .memory/ballast
     "$M" remember "The fourth note is about algae"; "$M" list | cut -f2; ls .memory`,
    );
    expect(stderr.match(/is full/g)?.length).toBeGreaterThanOrEqual(2);
    expect(stdout).toMatch(
      /while full: 1\n.*\nrestarted: 1\n.*\nThe fourth note is about algae\nThe first note is about ferns\n/,
    );
    expect(stdout).not.toContain("damaged");
  },
);

test.skipIf(!CAN_UNSHARE)("on a noexec home, WASM serves and status says so", async () => {
  await using home = new Home();
  const { stdout } = await isolated(
    home,
    `mkdir .memory; mount -t tmpfs -o noexec none .memory
     "$M" remember "we deploy on Fridays"; "$M" recall "release day"; "$M" status --json`,
  );
  expect(stdout).toContain("1\twe deploy on Fridays");
  expect(stdout).toContain('"backend":"wasm"');
});

test("the executable can be replaced while a client is connected", async () => {
  await using home = new Home();
  const [command, next] = ["memory", "next"].map((name) => join(home.dir, name));
  for (const path of [command, next]) copyFileSync(BINARY, path);
  const client = new Client({ name: "test", version: "1.0.0" });
  await client.connect(new StdioClientTransport({ command, env: home.env, cwd: home.dir }));
  await client.callTool({ name: "store_memory", arguments: { content: "we deploy on Fridays" } });
  renameSync(next, command);
  const recall = async () =>
    (await client.callTool({ name: "recall_memory", arguments: { query: "which day do we deploy" } })).content[0].text;
  expect(await recall()).toContain("Fridays");
  await home.run(["stop"]);
  expect(await recall()).toContain("Fridays");
  await client.close();
});
