import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { generateX25519Identity } from "age-encryption";
import { unseal } from "../../sync/sealed-file.ts";
import { openService } from "../support/engine.ts";
import { filesUnder } from "../support/system.ts";

/** People of one service in this process stand in for machines. They sync only when a test says so. */
export async function openDevices() {
  const { service, home, newPerson, dispose } = await openService();
  await service.sync.stop();
  const keys = [{ file: "key-00000000.age", identity: await generateX25519Identity() }];

  /** Only the command opens the key's file, so its name is enough here. */
  function newFolder() {
    const folder = mkdtempSync(join(home, "folder-"));
    writeFileSync(join(folder, keys[0].file), "");
    return folder;
  }

  function newDevice() {
    const person = newPerson();
    return {
      ...person,
      join: (folder, name = "laptop") => person.call("sync.join", { folder, keys, name }),
      sync: () => person.call("sync.now"),
      syncQuietly: () => service.sync.deviceOf(person.user).syncQuietly(),
      remember: (content, more = {}) => person.call("remember", { content, ...more }),
      /** All that it has, without the ids, which are short names within one store. */
      portable: async () => (await person.records()).map(({ id: _, ...record }) => JSON.stringify(record)).sort(),
      id: async () => (await person.call("sync.status")).devices[0].id,
    };
  }

  async function joined(folder, count = 2) {
    const devices = Array.from({ length: count }, newDevice);
    for (const [at, device] of devices.entries()) await device.join(folder, `machine-${at}`);
    return devices;
  }

  /** All that the folder's files say to one who has the key. */
  async function plaintext(folder) {
    const opened = await Promise.all(filesUnder(folder).map((path) => unseal(readFileSync(path), keys)));
    return JSON.stringify(opened);
  }

  return { service, home, keys, newFolder, newDevice, joined, plaintext, dispose };
}
