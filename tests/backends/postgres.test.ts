import { describe, expect, test } from "bun:test";
import { MIGRATIONS } from "../../storage/migrate.ts";
import { addressOf } from "../../storage/postgres/address.ts";
import { openPostgres } from "../../storage/postgres/open.ts";
import { SqlStore } from "../../storage/sql-store.ts";
import { cuttable, freshDatabase, ownPostgres, POSTGRES, runSql } from "../support/services.ts";
import { adding, changesOf, commit, newSpace, STAMP } from "./stores.ts";

const refusalOf = (url) =>
  openPostgres(url).then(
    (database) => database.close(),
    (error) => error,
  );
const withParts = (url, parts) => Object.assign(new URL(url), parts).href;

async function open(url, migrations?) {
  const database = await openPostgres(url, migrations);
  return { ...database, store: new SqlStore(database.sql), [Symbol.asyncDispose]: database.close };
}

test.each([
  ["postgres://ann:hunter2@db.example:5433/app?sslmode=verify-full", "db.example:5433/app"],
  ["postgresql://ann:hun@ter2@[::1]/app", "[::1]/app"],
  ["postgres://db.example/app?password=hunter2", "db.example/app"],
  ["postgres://ann:hunter2@/app?host=/run/postgresql", "/run/postgresql/app"],
])("%s is shown as %s", (url, shown) => {
  expect(addressOf(url)).toBe(shown);
});

test.each([
  "mysql://ann:hunter2@db.example/app",
  "host=db.example password=hunter2",
  "postgres://ann:12/hunter2@db.example/app",
  "postgres://ann:12?hunter2@db.example/app",
  "postgres://ann:12#hunter2@db.example/app",
  "postgres://ann:hunter2#x@db.example/app",
])("%s is refused without being repeated", (url) => {
  expect(() => addressOf(url)).toThrow(/^Cannot use MEMORY_DATABASE_URL(?!.*hunter2)/);
});

describe.skipIf(!POSTGRES)("a PostgreSQL server", () => {
  test.skipIf(!Bun.which("openssl"))(
    "a certificate that is not trusted is named, with two ways out that work",
    async () => {
      using server = await ownPostgres();
      const withQuery = (search) => withParts(server.url, { search, hostname: "localhost" });
      expect((await refusalOf(withQuery("sslmode=require"))).message).toContain("sslmode=disable");

      const [{ data_directory: data }] = await runSql(server.url, "show data_directory");
      const [cert, key] = [`${data}/server.crt`, `${data}/server.key`];
      const making =
        "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=localhost -addext subjectAltName=DNS:localhost";
      await Bun.$`openssl ${making.split(" ")} -out ${cert} -keyout ${key} && chown --reference ${data} ${key}`.quiet();
      await runSql(server.url, "alter system set ssl = on");
      server.restart();

      expect(await refusalOf(withQuery("sslmode=require"))).toMatchObject({
        code: "storage",
        message: expect.stringMatching(/self.signed.*sslrootcert=.*uselibpqcompat=true/),
      });
      expect((await refusalOf(withQuery("sslmode=require&sslrootcert=absent.pem"))).message).toContain(
        "absolute paths",
      );
      for (const mended of [`sslrootcert=${cert}`, "uselibpqcompat=true"]) {
        expect(await refusalOf(withQuery(`sslmode=require&${mended}`))).toBeUndefined();
      }
    },
  );

  test("what keeps it from opening is named, with the way out and no password", async () => {
    await using latin = await freshDatabase("encoding 'LATIN1' template template0");
    using away = await cuttable(latin.url);
    away.dispose();
    const cases = [
      [withParts(latin.url, { password: "hunter2" }), "storage", /password authentication failed.*Check the user/],
      [withParts(latin.url, { pathname: "absent" }), "storage", /"absent" does not exist.*Create the database/],
      [latin.url, "storage", /LATIN1.*UTF8/],
      [away.url, "unavailable", /^Cannot reach PostgreSQL at 127\.0\.0\.1:\d+/],
    ];
    for (const [url, code, message] of cases) {
      const error = await refusalOf(url);
      expect([error.code, error.message]).toEqual([code, expect.stringMatching(message)]);
      expect(Bun.inspect(error)).not.toContain(new URL(url).password);
    }
  });

  test("an ordinary user is told to have pgvector enabled, and then finds it in any schema", async () => {
    await using db = await freshDatabase();
    await runSql(db.url, `create user ${db.name} password 'x'; grant create on database ${db.name} to ${db.name}`);
    const url = withParts(db.url, { username: db.name, password: "x" });
    expect((await refusalOf(url)).message).toContain("Have a superuser run `create extension vector`");

    await runSql(db.url, `create schema "Add Ons"; create extension vector schema "Add Ons"`);
    await runSql(db.url, `grant usage on schema "Add Ons" to public`);
    await using database = await open(url);
    await commit(database.store, "user:ann", adding("user:ann", [1]));
    expect((await database.store.vectors("user:ann", [1], STAMP.model)).size).toBe(1);
  });

  test("an application's tables of the same names are left alone", async () => {
    await using db = await freshDatabase();
    await runSql(db.url, "create table memories as select 'theirs' as content; create table settings (key text)");
    await using database = await open(db.url);
    await commit(database.store, "user:ann", adding("user:ann", [1]));
    await database.erase();
    expect(await database.store.ids("user:ann")).toEqual([1]);
    expect(await runSql(db.url, "select * from memories")).toEqual([{ content: "theirs" }]);
    expect(await runSql(db.url, "select from pg_tables where schemaname = 'public'")).toHaveLength(2);
  });

  test("replicas that start together migrate once, and an older one is then refused", async () => {
    await using db = await freshDatabase();
    await runSql(db.url, `alter database ${db.name} set default_transaction_isolation = 'serializable'`);
    for (const migrations of [MIGRATIONS, [...MIGRATIONS, "create table later (id int)"]]) {
      const replicas = await Promise.all(Array.from({ length: 6 }, () => openPostgres(db.url, migrations)));
      await Promise.all(replicas.map((replica) => replica.close()));
      expect(await runSql(db.url, "select from memory_store.memory_migrations")).toHaveLength(migrations.length);
    }
    expect((await refusalOf(db.url)).message).toContain("a newer version of memory wrote it");
  });

  test("a commit waits for the disk even where the server's default does not", async () => {
    await using db = await freshDatabase();
    await runSql(db.url, `alter database ${db.name} set synchronous_commit = off`);
    await using database = await open(db.url);
    const { sql } = database;
    expect(await sql.transaction(() => sql.query("show synchronous_commit"))).toEqual([{ synchronous_commit: "on" }]);
  });

  test("a transaction that swallowed an error is not reported as committed", async () => {
    await using db = await freshDatabase();
    await using database = await open(db.url);
    const { sql } = database;
    const outcome = await sql.transaction(() => sql.query("select 'a secret'::int").catch(String)).catch((e) => e);
    expect(outcome.message).toContain("nothing was changed");
    expect(await sql.query("select $1::int", ["a secret"]).catch(String)).not.toContain("secret");
  });

  test("a write that loses its connection is unavailable and leaves nothing, and the next one works", async () => {
    await using db = await freshDatabase();
    using proxy = await cuttable(db.url);
    await using database = await open(proxy.url);
    const { store } = database;
    const space = newSpace();
    const cutShort = store.exclusively(space, async () => {
      const head = { position: 1, nextId: 2 };
      await store.commit(space, { changes: changesOf(adding(space, [1])), head, model: STAMP.model });
      proxy.cut();
    });
    expect(await cutShort.catch((error) => error.code)).toBe("unavailable");
    expect(await store.ids(space).catch((error) => error.code)).toBe("unavailable");
    proxy.mend();
    expect(await commit(store, space, adding(space, [2]))).toBe(1);

    // Connections that die while idle cost nobody an error.
    await Promise.all([1, 2, 3, 4].map(() => store.ids(space)));
    proxy.mend();
    expect(await store.ids(space)).toEqual([2]);
  });
});
