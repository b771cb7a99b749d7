import { afterAll, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { newProject } from "../clients/window.ts";
import { Home } from "../support/home.ts";

const shared = new Home();
afterAll(() => shared.dispose());

const FAILS = ["Bash", { command: "gh pr diff 104 --stat" }, "Exit code 1\nunknown flag: --stat", true];
const WORKS = ["Bash", { command: "gh pr diff 104 --name-only" }];
const KEY = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;

/** Writes a transcript, and runs no hook. Each turn is a prompt, its calls and a reply. */
function wrote(project, day, gitBranch, turns) {
  const window = project.open();
  let seconds = 0;
  const write = (type, content) =>
    window.write(type, content, { gitBranch, timestamp: new Date(Date.UTC(2026, 2, day, 12, 0, seconds++)) });
  for (const [prompt, calls, reply] of turns) {
    write("user", prompt);
    for (const [name, input, content = "", is_error = false] of calls) {
      const id = crypto.randomUUID();
      write("assistant", [{ type: "tool_use", id, name, input }]);
      write("user", [{ type: "tool_result", tool_use_id: id, content, is_error }]);
    }
    write("assistant", reply);
  }
}

test("a project's history is scored beside two baselines, with its misses, and the person's store is left alone", async () => {
  const project = newProject(shared);
  const edit = (name) => ["Edit", { file_path: join(project.cwd, name) }];
  const slow = "The checkout times out when the cart has over 50 items <img src=x onerror=alert(1)>";
  wrote(project, 1, "fix/timeout", [
    [
      `${slow} ${KEY}`,
      [edit("prices.ts"), FAILS, WORKS],
      "The price lookup ran once for each item, and is one query now.",
    ],
    ["commit", [], "Pushed."],
  ]);
  wrote(project, 2, "docs", [
    ["Translate the welcome page of the handbook into French", [edit("fr.md"), FAILS, WORKS], "La page est traduite."],
  ]);
  wrote(project, 3, "fix/timeout", [["go on", [edit("prices.ts"), FAILS, WORKS], "An index on cart_id is added."]]);
  wrote(project, 4, "geese", [["Write a limerick about a goose", [edit("fr.md")], "There once was a goose."]]);
  wrote(newProject(shared), 1, "main", [["This is another project's session", [], "So it is."]]);

  const report = await project.json(["eval", "replay", "--out", "out"]);
  expect(report).toMatchObject({
    ...{ sessions: 4, with_related: 2, related_found: 50, related_precision: 100, routine_silent: 100, narration: 0 },
    ...{ repeated_failures: 2, failures_warned: 1, failures_answered: 1 },
    baselines: { latest_session: { related_found: 0, related_precision: 0, failures_warned: 0 } },
  });
  expect(report.examples.missed.shown).toMatchObject([{ cause: expect.stringContaining("goose") }]);
  const page = readFileSync(join(project.cwd, "out/report.html"), "utf8");
  expect(page).toMatch(/is a proxy.*No task was run again.*The checkout times out.*limerick/s);
  expect(page).not.toMatch(new RegExp(`<img|${KEY}`));
  expect(await project.texts()).toEqual([]);
}, 180_000);

test("with nothing to replay, it says where it looked", async () => {
  const project = newProject(shared);
  wrote(project, 1, "main", [["Rename the exporter", [], "It is renamed."]]);
  const { code, stderr } = await project.home.run(["eval", "replay", "--since", "2026-04-01"], { cwd: project.cwd });
  expect({ code, stderr }).toEqual({
    code: 1,
    stderr: expect.stringMatching(/no session since 2026-04-01.*Claude Code/),
  });
});
