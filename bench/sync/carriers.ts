/** Two homes work at the same time, on the same memories, and meet through a carrier. */
import { Home, until } from "../../tests/support/home.ts";
import { git } from "../../tests/support/system.ts";
import { namesIn } from "../../tests/sync/files.ts";
import { openWithAge } from "../../tests/sync/with-age.ts";
import { sentence } from "../filled-home.ts";
import { areEqual, joinFolder, PASSPHRASE } from "./homes.ts";
import { startSyncthing } from "./syncthing.ts";

const ROUNDS = 12;
const OURS = /^(key-\w{8}|device-\w{8}\/\d{10}-\w{8})\.age$/;

interface Carrier extends Partial<AsyncDisposable> {
  /** Each home's copy. */
  folders: string[];
  carry?(): Promise<unknown>;
}

const CARRIERS: Record<string, (homes: Home[]) => Carrier> = {
  "A plain folder": ([first]) => ({ folders: [first.folder("carried"), first.folder("carried")] }),
  Git(homes) {
    const [remote, folders] = [homes[0].folder("remote"), homes.map((home) => home.folder("carried"))];
    git(remote, "init", "--bare", "-b", "main");
    for (const folder of folders) git(folder, "init", "-b", "main");
    git(folders[0], "commit", "--allow-empty", "-m", "start");
    git(folders[0], "push", remote, "main");
    git(folders[1], "pull", remote, "main");
    // A merge that conflicts throws.
    async function carry(): Promise<void> {
      for (const folder of [...folders, folders[0]]) {
        git(folder, "add", "--", ".", ":!*.tmp");
        git(folder, "commit", "--allow-empty", "-m", "sync");
        git(folder, "pull", "--no-rebase", "--no-edit", remote, "main");
        git(folder, "push", remote, "main");
      }
    }
    return { folders, carry };
  },
  Syncthing: (homes) => ({ folders: homes.map((home) => home.folder("carried")), ...startSyncthing(homes, "carried") }),
};

export async function meetThroughCarriers(): Promise<void> {
  for (const [name, open] of Object.entries(CARRIERS)) {
    await using first = new Home();
    await using second = new Home();
    const carrier = open([first, second]);
    try {
      console.log(`${name}: ${await meet([first, second], carrier)}`);
    } finally {
      await carrier[Symbol.asyncDispose]?.();
    }
  }
}

async function meet(homes: Home[], { folders, carry }: Carrier): Promise<string> {
  const listed = (folder: string): string[] => namesIn(folder).filter((name) => !/^\.(git|stfolder)\//.test(name));
  async function settle(): Promise<void> {
    await carry?.();
    await until(() => String(listed(folders[0])) === String(listed(folders[1])), 180_000);
    for (const home of homes) await home.json(["sync"]);
  }
  await homes[0].json(["remember", "The zanzibarquokka code is under the mat"]);
  await homes[0].json(["remember", "The plan is not written yet"]);
  await joinFolder(homes[0], folders[0]);
  await carry?.();
  await until(() => String(listed(folders[0])) === String(listed(folders[1])), 180_000);
  await joinFolder(homes[1], folders[1]);

  for (let round = 0; round < ROUNDS; round++) {
    const work = async (home: Home, at: number): Promise<void> => {
      await home.json(["remember", sentence(round * 1000 + at * 17), "--kind", "episode"]);
      await home.json(["update", "2", `The plan is at step ${round} on machine ${at}`]);
      if (round === ROUNDS / 2 && at === 1) await home.json(["forget", "1", "--purge", "--yes"]);
      await home.json(["sync"]);
    };
    await Promise.all(homes.map(work));
    await carry?.();
  }
  for (let round = 0; round < 4; round++) await settle();

  const { total } = await homes[0].json(["list", "--state", "all"]);
  const { history } = await homes[1].json(["show", "2"]);
  const foreign = folders.flatMap(listed).filter((name) => !OURS.test(name));
  const text = (await openWithAge(folders[0], PASSPHRASE))();
  return [
    `the homes are ${(await areEqual(homes)) ? "equal" : "NOT EQUAL"}`,
    `${total} of ${ROUNDS * 2 + 1} memories`,
    `${history.length} of ${ROUNDS * 2} earlier texts`,
    `${foreign.length} conflict files`,
    `the purged text is ${text.includes("zanzibarquokka") ? "STILL THERE" : "in no file"}`,
  ].join(", ");
}
