import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { hostname } from "node:os";
import { lockHome } from "../../home/lock.ts";
import { filesOf } from "../../home/paths.ts";
import { openSqlite } from "../../platform/sqlite.ts";
import { Home } from "../support/home.ts";

/** Holds a home's lock, under a note that was written before this machine was renamed. */
function lockUnderStaleNote(home) {
  home.write(".memory/owner.json", JSON.stringify({ pid: 1, host: "former-name" }));
  const lock = openSqlite(filesOf(home.path).lock);
  lock.exec("begin exclusive");
  return lock;
}

test("a stale host name does not refuse the successor of a daemon that is still dying", async () => {
  await using home = new Home();
  const dying = lockUnderStaleNote(home);
  const attempt = lockHome(home.path);
  dying.close();
  const unlock = await attempt;
  expect(JSON.parse(readFileSync(filesOf(home.path).holder, "utf8"))).toMatchObject({ host: hostname() });
  unlock();
});

test("a stale host name does not refuse the loser of a race whose winner has yet to write its note", async () => {
  await using home = new Home();
  const winner = lockUnderStaleNote(home);
  const attempt = lockHome(home.path);
  home.write(".memory/owner.json", JSON.stringify({ pid: 2, host: hostname() }));
  expect(await attempt).toBeUndefined();
  winner.close();
});
