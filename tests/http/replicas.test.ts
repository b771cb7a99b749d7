import { expect, test } from "bun:test";
import { Cluster } from "../../bench/replicas/cluster.ts";
import { Ledger } from "../../bench/replicas/ledger.ts";
import { ownPostgres, POSTGRES } from "../support/services.ts";

test.skipIf(!POSTGRES)(
  "two replicas agree at once, and lose and repeat no write when one or the database dies",
  async () => {
    using postgres = await ownPostgres();
    await using cluster = await Cluster.start(postgres.url);
    const { call } = await cluster.keeper();
    const users = await Promise.all(["dana", "eli", "femi"].map((user_id) => call("user.add", { user_id })));
    const keys = users.map(({ api_key }) => api_key);

    const ledger = new Ledger(cluster);
    await ledger.throughFaults(keys, 6, postgres.restart);
    expect(cluster.retried).toBeGreaterThan(0);
    expect(ledger.stale).toBe(0);
    for (const replica of [0, 1]) expect(await ledger.audit(replica)).toEqual({ lost: 0, doubled: 0 });

    await call("user.remove", { user_id: "dana" });
    await expect(cluster.call(1, keys[0], "whoami", {})).rejects.toThrow("unauthorized");
  },
);
