import { join } from "node:path";
import { DaemonClient } from "../../daemon/client.ts";
import { readSettings } from "../../home/settings.ts";
import { callerOf } from "../../rpc/local-caller.ts";
import { Home } from "../../tests/support/home.ts";
import { bytesUnder } from "../../tests/support/system.ts";
import { namesIn, stateOf } from "../../tests/sync/files.ts";
import { filled, sentence } from "../filled-home.ts";
import { interleaved, spreadOf, timed } from "../speed/timing.ts";
import { areEqual, joinFolder, snapshotOf } from "./homes.ts";

const SMALL = 1000;
const folderOf = (home: Home): string => join(home.dir, "carried");
const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;

/** Straight to the executable's daemon, so that starting a process does not hide what a sync costs. */
async function clientOf(home: Home): Promise<DaemonClient> {
  const settings = await readSettings({}, home.env);
  return new DaemonClient(settings, callerOf(settings, "shell"));
}

export async function costOfOneChange(size: number): Promise<void> {
  await using small = await filled(SMALL);
  await using large = await filled(size);
  await using smallPeer = new Home({ MEMORY_IDLE_SECONDS: "3600" });
  await using largePeer = new Home({ MEMORY_IDLE_SECONDS: "3600" });
  for (const home of [small, smallPeer]) await joinFolder(home, folderOf(small));
  const starting = await timed(() => joinFolder(large, folderOf(large)));
  const joining = await timed(() => joinFolder(largePeer, folderOf(large)));
  const times = `${(starting / 1000).toFixed(0)} s to start, ${(joining / 1000).toFixed(0)} s to join`;
  console.log(`${size} memories: ${times}, ${megabytes(bytesUnder(folderOf(large)))} in the folder`);
  for (const home of [largePeer, large]) await home.json(["stop"]);
  for (const home of [largePeer, large, small]) await home.json(["sync"]);

  const samplerFor = async (from: Home, to: Home, direct: boolean): Promise<(round: number) => Promise<number>> => {
    const clients = await Promise.all([from, to].map(clientOf));
    const sync = (at: 0 | 1) => (direct ? clients[at].call("sync.now", {}) : [from, to][at].json(["sync"]));
    return async (round) => {
      await clients[0].call("remember", { content: `${direct} ${sentence(round)}`, kind: "episode" });
      return timed(async () => [await sync(0), await sync(1)]);
    };
  };
  for (const direct of [true, false]) {
    const { few, many } = await interleaved(60, {
      few: await samplerFor(small, smallPeer, direct),
      many: await samplerFor(large, largePeer, direct),
    });
    const medians = `${few.median.toFixed(0)} ms at ${SMALL}, ${many.median.toFixed(0)} ms at ${size}`;
    const how = direct ? "in the daemons" : "from the shell";
    console.log(`One change, sent and fetched ${how}: ${medians}: ${(many.median / few.median).toFixed(2)}×`);
  }
  const before = String(stateOf(folderOf(large)));
  const idle: number[] = [];
  for (const home of [large, largePeer, large, largePeer]) idle.push(await timed(() => home.json(["sync"])));
  const wrote = before === String(stateOf(folderOf(large))) ? "nothing" : "SOMETHING";
  console.log(`An idle sync takes ${spreadOf(idle).median.toFixed(0)} ms, and writes ${wrote}`);
}

/** Most changes replace an earlier state, which is what makes a log outgrow a snapshot. */
export async function sizeAfterManySyncs(syncs: number): Promise<void> {
  await using first = await filled(SMALL / 5);
  await using second = new Home();
  await using third = new Home();
  const [homes, folder] = [[first, second, third], folderOf(first)];
  for (const home of homes) await joinFolder(home, folder);
  const clients = await Promise.all(homes.map(clientOf));
  let largest = 0;
  for (let n = 0; n < syncs; n++) {
    const { call } = clients[n % clients.length];
    const id = 1 + ((n * 7919) % (SMALL / 5));
    if (n % 50 === 0) await call("remember", { content: `Later: ${sentence(n)}`, kind: "episode" });
    else if (n % 10 === 0) await call("update", { id, content: sentence(n + SMALL) });
    else await call("pin", { id, pinned: !(await call("show", { id })).pinned });
    await call("sync.now", {});
    if (n % 20 === 0) largest = Math.max(largest, bytesUnder(folder));
  }
  for (const home of [...homes, ...homes]) await home.json(["sync"]);
  const [bytes, plain, packed] = [bytesUnder(folder), await snapshotOf(first), await snapshotOf(first, "out.jsonl.gz")];
  console.log(
    `After ${syncs} syncs on three devices, which are ${(await areEqual(homes)) ? "equal" : "NOT EQUAL"}: ` +
      `${namesIn(folder).length} files, ${megabytes(bytes)} (at most ${megabytes(largest)}): ` +
      `${(bytes / plain.length).toFixed(2)}× a snapshot, ${(bytes / packed.length).toFixed(2)}× a gzipped one`,
  );
}
