import { afterAll, expect, test } from "bun:test";
import fc from "fast-check";
import { Carrier } from "./carrier.ts";
import { openDevices } from "./devices.ts";
import { namesIn } from "./files.ts";

const { newFolder, newDevice, plaintext, dispose } = await openDevices();
afterAll(dispose);

const SKEWS = [0, 86_400_000, -3_600_000];
const WORK = ["add", "add", "edit", "replace", "pin", "forget", "purge", "approve", "rename", "recall", "fade"];
const SUBJECTS = ["The gate", "Rent", "Tea", "The backup", "Staging", "The linter", "Our mascot"];

const step = fc.record({
  work: fc.constantFrom(...WORK),
  on: fc.nat(2),
  which: fc.nat(99),
  sync: fc.constantFrom("sync", "syncQuietly", "syncQuietly", undefined),
  errands: fc.array(fc.tuple(fc.nat(9999), fc.constantFrom("whole", "whole", "whole", "cut", "repeat")), {
    maxLength: 5,
  }),
});

test("three devices and a careless carrier end equal, lose nothing, and bring nothing back", async () => {
  const property = fc.asyncProperty(fc.array(step, { minLength: 25, maxLength: 45 }), async (steps) => {
    const folders = SKEWS.map(newFolder);
    const carrier = new Carrier(folders);
    const devices = SKEWS.map(newDevice);
    for (const [at, device] of devices.entries()) await device.join(folders[at]);
    /** What was done to each memory, on whichever device. */
    const done = new Map();
    let now = Date.UTC(2026, 5, 1);

    for (const [at, { work, on, which, sync, errands }] of steps.entries()) {
      now += 1000;
      const call = (name, input) => devices[on].call(name, input, { now: now + SKEWS[on] });
      const here = (await devices[on].list()).sort((a, b) => a.content.localeCompare(b.content));
      const memory = here[which % here.length];
      const did = done.get(memory?.uid);
      const content = `${SUBJECTS[which % SUBJECTS.length]} is described by word${at}x`;
      if (work === "add" || work === "replace" || !memory) {
        const supersedes = work === "replace" ? memory?.id : undefined;
        const project = memory?.project ?? (which % 3 > 0 ? "shop" : undefined);
        const added = await call("remember", { content, project, supersedes });
        if (added.content === content) done.set(added.uid, { texts: [content], approved: [] });
        // A successor inherits the pin.
        if (added.pinned) done.get(added.uid).pinned = added;
        if (supersedes && added.id !== supersedes) did.successors = [...(did.successors ?? []), added.uid];
      } else {
        const { id, project } = memory;
        if (work === "edit") did.texts.push((await call("update", { id, content })).content);
        if (work === "pin") did.pinned = await call("pin", { id });
        if (work === "forget") did.forgotten = await call("forget", { ids: [id] });
        if (work === "purge") did.purged = await call("forget", { ids: [id], purge: true });
        if (work === "approve") did.approved.push((await call("approve", { rules: [memory] })).memories[0].content);
        if (work === "rename" && project) await call("project.rename", { from: project, to: `project-${at}` });
        if (work === "recall") await call("recall", { query: memory.content, fast: true });
        if (work === "fade") await call("maintain", {});
      }
      if (sync) await devices[on][sync]();
      for (const [choice, manner] of errands) carrier.step(choice, manner);
    }

    // The exchange dies down by itself.
    let rounds = 0;
    carrier.finish();
    do {
      for (const device of devices) expect((await device.sync()).problems).toEqual([]);
      expect(++rounds).toBeLessThan(8);
    } while (carrier.finish());
    const newcomer = newDevice();
    await newcomer.join(folders[0]);

    const [first, ...others] = await Promise.all(devices.map((device) => device.portable()));
    for (const other of others) expect(other).toEqual(first);
    // It may add edges of earlier texts, which say nothing.
    const withoutEdges = (lines) =>
      lines.map((line) => line.replace(/,"edges":.*/, "")).filter((line) => !/"links".*Z"$/.test(line));
    expect(withoutEdges(await newcomer.portable())).toEqual(withoutEdges(first));

    const all = await newcomer.list({ state: "all" });
    const inFolder = await plaintext(folders[1]);
    expect(namesIn(folders[1])).toEqual(namesIn(folders[2]));
    for (const [uid, did] of done) {
      const memory = all.find((each) => each.uid === uid);
      expect(memory === undefined).toBe(did.purged !== undefined);
      for (const text of did.texts) expect(inFolder.includes(text)).toBe(did.purged === undefined);
      if (!memory) continue;
      const revisions = (await newcomer.records()).find((record) => record.uid === uid).history;
      expect([...revisions, memory].map(({ content }) => content).sort()).toEqual(did.texts.toSorted());
      expect(memory.pinned).toBe(did.pinned !== undefined);
      expect(memory.approved).toBe(did.approved.includes(memory.content));
      // A later approval elsewhere makes it active again.
      if (did.approved.length === 0 && did.forgotten) expect(["forgotten", "superseded"]).toContain(memory.state);
      if (memory.state === "superseded" && did.successors?.every((each) => !done.get(each).purged)) {
        expect(memory.superseded_by).not.toBeNull();
      }
    }
    for (const device of [...devices, newcomer]) await device.call("sync.leave");
  });
  await fc.assert(property, {
    seed: Number(process.env.MEMORY_TEST_SEED ?? 19),
    numRuns: Number(process.env.MEMORY_TEST_RUNS ?? 5),
    endOnFailure: true,
  });
});
