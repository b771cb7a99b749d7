import * as z from "zod";
import { requireKeeper } from "../core/access/actor.ts";
import { zonedTime } from "../core/dates.ts";
import { messageOf } from "../core/errors.ts";
import type { CheckResult } from "../core/model/check-result.ts";
import { freeBytes, isOnNetwork } from "../platform/disk.ts";
import { formatOf } from "../storage/migrate.ts";
import { checkSync } from "../sync/operations.ts";
import { checkRepository } from "../team/repository/share.ts";
import { daemonOperation } from "./daemon-operation.ts";
import type { Service } from "./service.ts";

/** Under this, a snapshot or a purge may not fit. */
const LOW_DISK_BYTES = 200_000_000;

/** Each check describes what it found, or throws what is wrong. */
const CHECKS: { check: string; fix: string; run(service: Service, timeZone: string): Promise<string> }[] = [
  {
    check: "store",
    fix: "Check the server, if there is one. Otherwise run `memory stop` and move the db folder out of the home, and it is restored from the snapshots.",
    async run({ database, store }) {
      const [{ memories }] = await database.sql.query<{ memories: number }>(
        "select count(*)::int as memories from memories",
      );
      return `${database.description}, format ${await formatOf(database.sql)}: memories ${memories}, spaces ${(await store.spaces()).length}`;
    },
  },
  {
    check: "lock",
    fix: "Use it from this machine only, or set MEMORY_HOME to a local folder.",
    async run({ settings }) {
      if (isOnNetwork(settings.home))
        throw new Error("the home is on a network mount, where locks and syncs are the server's to keep");
      return `held by process ${process.pid}`;
    },
  },
  {
    check: "indexes",
    fix: "Run `memory reindex`.",
    async run({ engine, store }) {
      let [indexed, waiting] = [0, 0];
      for (const name of await store.spaces()) {
        indexed += await engine.space(name).write(async ({ loaded }) => {
          const stored = (await store.ids(name)).length;
          if (loaded.index.size !== stored)
            throw new Error(`${name} has ${stored} memories, but its index has ${loaded.index.size}`);
          waiting += loaded.unembedded.size;
          return stored;
        });
      }
      return `every memory is searchable (${indexed})${waiting > 0 ? `, ${waiting} by words alone until they are embedded` : ""}`;
    },
  },
  {
    check: "graph",
    fix: "Start Neo4j, and check MEMORY_NEO4J_URI. Recall works without it meanwhile.",
    run: ({ graphs }) => graphs.check(),
  },
  {
    check: "models",
    fix: "Run `memory reindex` if the model was changed on purpose. Otherwise check MEMORY_MODEL_DIR, or try MEMORY_BACKEND=wasm.",
    async run({ engine, models }) {
      await engine.ports.embedder.embed(["A check of the embedder."]);
      await models.reranker.score("a check", ["A check of the reranker."]);
      return `${models.embedder.model} and the reranker run on the ${await models.backend()} back end`;
    },
  },
  {
    check: "snapshots",
    fix: "Run `memory maintain`, which writes them anew. It needs free disk space, and a writable snapshots folder.",
    async run({ snapshots }, timeZone) {
      if (!snapshots) return "left to the database server's own backups";
      await snapshots.update();
      const damage = await snapshots.damage();
      if (damage.length > 0)
        throw new Error(`damaged, though the store itself is not: ${damage.slice(0, 5).join("; ")}`);
      return snapshots.completeUntil === null
        ? "nothing to save yet"
        : `read and found complete; last written ${zonedTime(snapshots.completeUntil, timeZone)}`;
    },
  },
  {
    check: "disk",
    fix: "Free some space on the disk that holds the home.",
    async run({ settings }) {
      const free = freeBytes(settings.home);
      const detail = `${Math.round(free / 1e6)} MB free`;
      if (free < LOW_DISK_BYTES) throw new Error(`only ${detail}`);
      return detail;
    },
  },
];

export const checkup = daemonOperation({
  action: "check the store",
  input: z.object({}),
  async run(context): Promise<CheckResult[]> {
    const { actor, service, timeZone } = context;
    requireKeeper(actor, "check the store");
    const findings: CheckResult[] = [];
    for (const { check, fix, run } of CHECKS) {
      try {
        findings.push({ check, ok: true, detail: await run(service, timeZone) });
      } catch (error) {
        findings.push({ check, ok: false, detail: messageOf(error), fix });
      }
    }
    return [...findings, ...(await checkSync(context)), ...(await checkRepository(context))];
  },
});
