import { expect, test } from "bun:test";
import { crash } from "../../bench/crash.ts";

test("kills at random moments under eight clients lose nothing and double nothing", async () => {
  const result = await crash(8);
  expect(result).toMatchObject({ lost: 0, doubled: 0, setAside: 0 });
  expect(result.acknowledged).toBeGreaterThan(8);
});
