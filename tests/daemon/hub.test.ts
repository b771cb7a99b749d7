import { expect, test } from "bun:test";
import { encodeVectors } from "../../core/transfer/vectors.ts";
import { BUILT_IN_EMBEDDER } from "../../models/identity.ts";
import { Home } from "../support/home.ts";
import { openWindow } from "../support/mcp.ts";

/** Filler comes with vectors, as a snapshot's does: embedding it would take minutes and show nothing more. */
function filler(at: number) {
  const vector = new Float32Array(BUILT_IN_EMBEDDER.width);
  vector[at % vector.length] = 1;
  return {
    uid: `part-${at}`,
    content: `Part ${at} is in stock`,
    linked: true,
    vectors: encodeVectors(BUILT_IN_EMBEDDER.model, [vector]),
  };
}

test("a second client is served throughout an import of 15,000, and a hub of 10,000 edges is walked within bounds", async () => {
  await using home = new Home();
  const hub = "The warehouse in Tartu holds every spare";
  await home.import([{ uid: "hub", content: hub }]);
  await using window = await openWindow(home);

  let importing = true;
  const seen = new Set<number>();
  const reader = (async () => {
    for (; importing; await Bun.sleep(100)) seen.add((await home.json(["status"])).memories);
  })();
  const links = Array.from({ length: 10_000 }, (_, at) => ({
    type: "links",
    uid: `part-${at}`,
    edges: [["hub", "stated", 0.9]],
  }));
  await home.import([...Array.from({ length: 15_000 }, (_, at) => filler(at)), ...links]);
  importing = false;

  const [found, alongside] = await Promise.all([
    home.recall("where is the warehouse", ["-k", "200"]),
    window.call("get_memory", { id: 1 }),
    reader,
  ]);
  expect([...seen].filter((count) => count > 1 && count < 15_001).length).toBeGreaterThan(1);
  expect(found[0]).toBe(hub);
  expect(found.length).toBeLessThan(50);
  expect(alongside.neighbors).toHaveLength(5);
});
