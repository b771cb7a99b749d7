import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { historyFormats } from "../../clients/history/history-formats.ts";
import { resolveProject } from "../../home/project.ts";
import { isMemory } from "../../transfer/format.ts";
import { Scratch } from "../../transfer/input/scratch.ts";
import { takeInventory } from "../../transfer/inventory.ts";
import { Notices } from "../../transfer/notices.ts";
import { planImport } from "../../transfer/plan.ts";
import { readParts } from "../../transfer/read-parts.ts";

export const fixture = (name) => join(import.meta.dir, "../fixtures/transfer", name);

/** A folder for one test file. `save` writes a file into a fresh subfolder, and `saveAll` a tree of them. */
export function workFolder() {
  const root = mkdtempSync(join(tmpdir(), "memory-transfer-"));
  let count = 0;
  const saveAll = (files) => {
    const folder = join(root, String(count++));
    mkdirSync(folder);
    for (const [name, data] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), data);
    }
    return folder;
  };
  return {
    root,
    saveAll,
    save: (name, data) => join(saveAll({ [name]: data }), name),
    remove: () => rmSync(root, { recursive: true, force: true }),
  };
}

export const HISTORIES = await historyFormats({ capture_exclude: [], capture_commands: true });

/** All that an import does short of sending. */
export async function read(location, given = {}) {
  using scratch = new Scratch();
  const notices = new Notices();
  const options = { ...given, scratch, histories: HISTORIES, resolveProject, onNotice: notices.add };
  const inventory = await takeInventory(await planImport(location, options), options);
  const readings = await Array.fromAsync(readParts(inventory.parts, options));
  const records = JSON.parse(JSON.stringify(readings.flatMap(({ record }) => record ?? [])));
  const memories = records.filter(isMemory);
  const textOf = (uid) => memories.find((memory) => memory.uid === uid).content;
  return {
    formats: [...new Set(inventory.parts.map(({ format }) => format))],
    preview: inventory.preview,
    records,
    memories,
    texts: memories.map(({ content }) => content),
    links: records
      .filter(({ type }) => type === "links")
      .flatMap(({ uid, edges }) => edges.map(([target]) => [textOf(uid), textOf(target)])),
    skipped: readings.filter(({ skipped }) => skipped).length,
    errors: [...inventory.failures, ...readings.filter(({ message }) => message)],
    notices: notices.list(),
  };
}
