import { afterAll, describe, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { ADAPTERS, adapterNamed } from "../../clients/registry.ts";
import { distil } from "../../core/capture/distil.ts";
import { HOOK_EVENTS } from "../../core/injection/hook-events.ts";
import { Home, ROOT } from "../support/home.ts";
import { filesUnder } from "../support/system.ts";

const home = new Home();
afterAll(() => home.dispose());

/** Payloads that have the fields which clients use, with values of any type. */
const FIELDS =
  "session_id sessionId cwd prompt text source tool_name toolName tool_input toolArgs tool_response error workspace_roots".split(
    " ",
  );
const value = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom("Bash", "Read", "Edit", { command: "ls", file_path: 7 }),
);
const payload = fc.record(Object.fromEntries(FIELDS.map((name) => [name, value])), { requiredKeys: [] });

describe.each(ADAPTERS.map((adapter) => [adapter.id, adapter]))(
  "the adapter of %s",
  (id, { hooks, history, nicknames = [], files }) => {
    test("has a folder of its name, and is found by each of its names", () => {
      expect(existsSync(join(ROOT, "clients", id, "adapter.ts"))).toBe(true);
      expect([id, ...nicknames].map((name) => adapterNamed(name).id)).toEqual([id, ...nicknames].map(() => id));
    });

    if (files().servers.length > 0) {
      test("sets its client up once, and takes it all out again", async () => {
        const env = { HOME: home.folder(id) };
        expect((await home.json(["setup", id, "--yes"], { env })).changes).not.toEqual([]);
        expect((await home.json(["setup", id, "--yes"], { env })).changes).toEqual([]);
        await home.json(["setup", id, "--yes", "--remove"], { env });
        expect(filesUnder(env.HOME)).toEqual([]);
      });
    }

    if (hooks) {
      test("reads any payload without failing", () => {
        const property = fc.property(fc.constantFrom(...HOOK_EVENTS), payload, (event, given) => {
          const kept = hooks
            .read(event, given, 1)
            .events.flatMap((each) => distil(each, { root: "/shop", commands: true }));
          expect(kept.filter(({ at }) => !Number.isFinite(at))).toEqual([]);
        });
        fc.assert(property, { seed: 1, numRuns: 300 });
      });

      test("passes on a session's start, says nothing when there is nothing, and never decides on a call", () => {
        const events = Object.values(hooks.events).map(({ event }) => event);
        const written = events.map((event) => hooks.write(event, { context: "We deploy on Fridays" }, {}));
        expect(written.join()).toContain("We deploy on Fridays");
        expect(written.join()).not.toMatch(/deny|block|updatedInput|modifiedArgs/);
        expect(events.map((event) => hooks.write(event, {}, {})).join("")).toBe("");
      });
    }

    if (history) {
      test("finds nothing in a folder that is not its history", async () => {
        home.write("other/notes.jsonl", '{"type": 7}\nnot json\n[]\n');
        const events = [];
        for await (const found of (await history()).read(join(home.dir, "other"), () => {})) {
          events.push(...(found.record ? [found.record] : await Array.fromAsync(found.events())));
        }
        expect(events).toEqual([]);
      });
    }
  },
);
