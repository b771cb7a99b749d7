import { describe, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { readEnvFile } from "../../home/env-file.ts";
import { Home } from "../support/home.ts";
import { freshDatabase, POSTGRES, runSql } from "../support/services.ts";

describe("an --env-file", () => {
  const read = async (text) => {
    await using home = new Home();
    return readEnvFile(home.write("app.env", text));
  };

  test("gives YourMemory's variables our names, and nothing else", async () => {
    const lines = [
      '\uFEFFexport DATABASE_URL="postgresql://ann:a#b@db.example/app"',
      "GRAPH_BACKEND=Neo4j",
      "NEO4J_URI=bolt://graph.example # the shared one",
      "NEO4J_PASSWORD='p w'",
      "STRIPE_KEY=abc",
    ];
    expect(await read(lines.join("\r\n"))).toEqual({
      MEMORY_DATABASE_URL: "postgresql://ann:a#b@db.example/app",
      MEMORY_NEO4J_URI: "bolt://graph.example",
      MEMORY_NEO4J_PASSWORD: "p w",
    });
  });

  test("prefers our names, and takes Neo4j's only if it was chosen", async () => {
    const text = "DATABASE_URL=postgres://app\nMEMORY_DATABASE_URL=postgres://ours\nNEO4J_URI=bolt://app";
    expect(await read(text)).toEqual({ MEMORY_DATABASE_URL: "postgres://ours" });
    expect(await read("DATABASE_URL=postgres://app\nMEMORY_DATABASE_URL=")).toEqual({
      MEMORY_DATABASE_URL: "postgres://app",
    });
    expect(await read("DATABASE_URL=sqlite:///memories.db")).toEqual({});
  });

  test("is refused if it chooses Neo4j and does not say where, or is not there", async () => {
    expect(await read("GRAPH_BACKEND=neo4j").catch(String)).toContain("no NEO4J_URI");
    expect(() => readEnvFile("absent.env")).toThrow("Cannot read the --env-file absent.env");
  });
});

describe.skipIf(!POSTGRES)("choosing a server", () => {
  test("a bare DATABASE_URL counts only in a file that was named, and a mismatch is refused by name", async () => {
    await using db = await freshDatabase();
    await using home = new Home({ DATABASE_URL: db.url, PGDATABASE: db.name });
    const file = home.write(".env", `DATABASE_URL=${db.url}\n`);
    expect((await home.json(["status"])).database).toStartWith("PGlite");
    expect(await runSql(db.url, "select from pg_namespace where nspname = 'memory_store'")).toEqual([]);

    const refused = await home.run(["--env-file", file, "remember", "Kept on the server"]);
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringMatching(/MEMORY_DATABASE_URL unset.*memory stop/) });
    expect(refused.stderr).not.toContain(new URL(db.url).password);

    await home.run(["stop"]);
    await home.json(["--env-file", file, "remember", "Kept on the server"]);
    expect(await runSql(db.url, "select content from memory_store.memories")).toEqual([
      { content: "Kept on the server" },
    ]);
    const other = await home.run(["--env-file", file, "list"], { env: { MEMORY_NEO4J_URI: "bolt://graph.example" } });
    expect(other.stderr).toContain("MEMORY_NEO4J_URI unset");
  });

  test("a wrong password is said plainly, logged nowhere, and never falls back to the home", async () => {
    await using db = await freshDatabase();
    await using home = new Home({ MEMORY_DATABASE_URL: Object.assign(new URL(db.url), { password: "hunter2" }).href });
    const { code, stderr } = await home.run(["remember", "Goes nowhere"]);
    expect([code, stderr]).toEqual([1, expect.stringContaining("Check the user and the password")]);
    expect(stderr + (await Bun.file(join(home.path, "owner.log")).text())).not.toContain("hunter2");
    expect(existsSync(join(home.path, "db"))).toBe(false);

    const none = home.with({ MEMORY_DATABASE_URL: Object.assign(new URL(db.url), { password: "" }).href });
    expect((await none.run(["list"])).stderr).toContain("asks for a password");
    await home.with({ MEMORY_DATABASE_URL: db.url }).json(["remember", "The right one works at once"]);
  });
});
