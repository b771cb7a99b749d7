import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { saidToBeOpen } from "../../core/capture/digest/open-work.ts";
import { distil } from "../../core/capture/distil.ts";
import { isNarration } from "../../core/capture/narration.ts";
import { Recorder } from "../../core/capture/recorder.ts";
import { isRoutine } from "../../core/capture/routine.ts";

const ok = (command, output = "") => ({ type: "command", command, output, failed: false });
const bad = (command, output) => ({ type: "command", command, output: `Exit code 1\n${output}`, failed: true });
const edit = (path) => ({ type: "edit", path });

function recordsOf(events) {
  const recorder = new Recorder({ id: "s", client: "test" }, "shop");
  for (const [at, event] of events.entries()) {
    for (const kept of distil({ ...event, at }, { root: "/shop", commands: true })) recorder.add(kept);
  }
  return recorder.end();
}
const lessonsOf = (events) => recordsOf(events).filter(({ kind }) => kind === "lesson");

describe("a lesson is learnt", () => {
  test.each([
    [
      "from a flag that is not known",
      [bad("cargo build --prod", "error: unexpected argument '--prod' found"), ok("ls"), ok("cargo build --release")],
      "What worked: `cargo build --release`",
    ],
    [
      "from another program",
      [bad("python manage.py migrate", "bash: python: command not found"), ok("python3 manage.py migrate")],
      "What worked: `python3 manage.py migrate`",
    ],
    [
      "from a runner",
      [bad("pytest -q", "E   ModuleNotFoundError: No module named 'httpx'"), ok("uv run pytest -q")],
      "What worked: `uv run pytest -q`",
    ],
    [
      "from another package manager",
      [bad("npm install", 'npm error Unsupported URL Type "workspace:"'), ok("pnpm install")],
      "What worked: `pnpm install`",
    ],
    [
      "from a folder",
      [bad("npm test", "npm error enoent Could not read package.json"), ok("cd /shop/web && npm test")],
      "What worked: `cd web && npm test`",
    ],
    [
      "from what mended it",
      [bad("make e2e", "Error: connect ECONNREFUSED 127.0.0.1:5432"), ok("docker compose up -d db"), ok("make e2e")],
      "It worked after `docker compose up -d db`",
    ],
    [
      "from a setting",
      [bad("make up", "error: DATABASE_URL must be set"), edit("/shop/.env"), ok("make up")],
      "It worked after editing .env",
    ],
    [
      "from a form that ran, though its tests failed",
      [bad("python -m pytest", "sh: 1: python: not found"), bad("python3 -m pytest", "2 failed, 9 passed")],
      "What worked: `python3 -m pytest`",
    ],
    [
      "from a failure behind a pipe",
      [ok("jest --runInband 2>&1 | tail", 'Unrecognized option "--runInband"'), ok("jest --runInBand 2>&1 | tail")],
      "What worked: `jest --runInBand 2>&1 | tail`",
    ],
    [
      "that a program is missing",
      [bad("helm list", "zsh: command not found: helm"), ok("/opt/bin/helm list || echo no")],
      "`helm` is not on the path here.",
    ],
  ])("%s", (_, events, fix) => expect(lessonsOf(events).map(({ content }) => content.split("\n")[1])).toEqual([fix]));
});

describe("no lesson is learnt", () => {
  test.each([
    [
      "from a test that fails and later passes",
      [bad("go test ./...", "--- FAIL: TestCart (0.00s)"), edit("cart.go"), ok("go test ./cart"), ok("go test ./...")],
    ],
    ["from a linter", [bad("just lint", "src/a.ts:3:1: unknown option used"), ok("just fmt"), ok("just lint")]],
    [
      "from a crash that an edit mended",
      [bad("node run.js", "TypeError: x is not a function"), edit("run.js"), ok("node run.js")],
    ],
    ["from a wrong guess at a path", [bad("cat a.txt", "cat: a.txt: No such file or directory"), ok("cat docs/a.txt")]],
    ["from a search for an error's words", [ok("grep -r flag . | head", "unknown flag: --x"), ok("grep -rl flag .")]],
    [
      "from a mistake inside a long argument",
      [bad(`ssh -v ci "${"make all; ".repeat(9)}"`, "cannot open Makefile"), ok(`ssh ci "${"cd app; ".repeat(9)}"`)],
    ],
    ["from a passing fault", [bad("make deploy", "error: the server timed out"), ok("make deploy")]],
    [
      "from a failure that a pipe hides",
      [bad("tool --fast", "unknown flag: --fast"), ok("tool --quick | head", "unknown flag: --quick")],
    ],
  ])("%s", (_, events) => expect(lessonsOf(events)).toEqual([]));
});

test("one failure has one key in every session, whatever its numbers", () => {
  const refOf = (pr) =>
    lessonsOf([bad(`gh pr diff ${pr} --stat`, "unknown flag: --stat"), ok(`gh pr diff ${pr} --name-only`)])[0].ref;
  expect(refOf(104)).toBe(refOf(2231));
});

test("of a call it keeps a path or one line, and no secret, file content or other output", () => {
  const kept = JSON.stringify(
    recordsOf([
      edit("/etc/hosts"),
      ok("cat notes.txt", "the contents of notes"),
      bad(
        "deploy --token k7Qm2xVb9LrT4wZp --now <<EOF\nthe body of a file\nEOF",
        "unknown flag: --now\nthe rest of the output",
      ),
      ok("deploy --token k7Qm2xVb9LrT4wZp"),
    ]),
  );
  expect(kept).toContain("unknown flag: --now");
  expect(kept).not.toMatch(/k7Qm2|body of|contents of|rest of|hosts|notes/);
});

test("no command or output throws", () => {
  const text = fc.string({
    unit: fc.constantFrom(..."\"'`$(){}<>|&;\\\n #=a1-/", "<<EOF", "EOF", "error: ", "command not found"),
    size: "medium",
  });
  const event = fc.record({
    type: fc.constant("command"),
    command: text,
    output: text,
    failed: fc.constantFrom(true, false, undefined),
  });
  fc.assert(
    fc.property(fc.array(event, { minLength: 1 }), (events) => recordsOf(events).at(-1).type === "session"),
    { seed: 1, numRuns: 300 },
  );
});

test.each([
  ["Let me run the tests:", true],
  ["Perfect! Now I have the full picture. I'll update the handler in `server/routes.ts` next.", true],
  ["All tests pass. Running the linter now:", true],
  ["Сейчас проверю конфигурацию:", true],
  ["The logout happens because two tabs refresh the token at once. Let me add a lock:", false],
  [
    "`parseOrder` drops the currency when the cart holds gift cards, so totals are summed as dollars. I'll fix that:",
    false,
  ],
])("before a call, %j is narration: %p", (text, wanted) => expect(isNarration(text)).toBe(wanted));

test.each([
  ["go ahead", true],
  ["Commit and push, please", true],
  ["thanks!", true],
  ["да, давай", true],
  ["staging port?", false],
  ["fix the checkout", false],
])("%j is routine: %p", (text, wanted) => expect(isRoutine(text)).toBe(wanted));

test.each([
  ["Done.\n\n**Next steps:**\n1. Add an index\n2. Tell Dana\n\n## Notes\n- Slow", ["Add an index", "Tell Dana"]],
  ["7. Pending Tasks:\n   - None\n8. Current Work:\n   Reading", []],
  ["- [x] Parse\n- [ ] Print", ["Print"]],
  ["The lookup is fast now. The migration still needs a rollback.", ["The migration still needs a rollback."]],
])("what %j leaves open", (text, wanted) => expect(saidToBeOpen(text)).toEqual(wanted));
