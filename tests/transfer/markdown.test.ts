import { afterAll, describe, expect, test } from "bun:test";
import { execFileSync } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { realpathSync } from "node:fs";
import { basename, join } from "node:path";
import { zipSync } from "fflate";
import { instructionsPart } from "../../clients/setup/instructions-part.ts";
import { stableUid } from "../../core/hashes.ts";
import { read, workFolder } from "./reading.ts";

const work = workFolder();
afterAll(work.remove);

const readText = (name, data) => read(work.save(name, data));
const rulesIn = async (text) => (await readText("CLAUDE.md", text)).texts;

function repository(files) {
  const folder = work.saveAll(files);
  execFileSync("git", ["init", "-q", folder]);
  return folder;
}

describe("a document is scrubbed before it is split", () => {
  const hidden = (line) => `<private>\n${line}\n\n${line}\n</private>\n`;
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "secp521r1" });
  const pem = privateKey.export({ type: "pkcs8", format: "pem" });

  test.each([
    ["a.txt", `Before\n${hidden("The offer is 91,000")}After`],
    ["a.csv", `content\nBefore\n${hidden('"The offer\nis 91,000"')}After`],
    ["CLAUDE.md", `- Before\n${hidden("- The offer is 91,000")}- After`],
    ["list.md", `- Before\n${hidden("- The offer is 91,000")}- After`],
    ["MEMORY.md", `- Before\n${hidden("- The offer is 91,000")}- After`],
    ["note.md", `Before\n${hidden("- [offer] It is 91,000")}- [plan] After`],
  ])("in %s", async (name, data) => {
    const { texts, notices } = await readText(name, data);
    expect(texts).toEqual([expect.stringMatching(/Before$/), expect.stringMatching(/After$/)]);
    expect(notices.join()).toContain("private text: line");
  });

  test.each(["a.txt", "a.csv", "AGENTS.md"])("so no line of a key in %s is kept", async (name) => {
    const { texts } = await readText(
      name,
      `Before\n\n${pem.replaceAll("\n", name === "AGENTS.md" ? "\n\n" : "\n")}\nAfter`,
    );
    expect(texts).toEqual(["Before", "[redacted private-key]", "After"]);
  });

  test("even where a long file is read in stretches, or a long note is cut in two", async () => {
    const filler = `${"and so on ".repeat(10_000)}\n`;
    for (const [name, count] of [
      ["a.txt", 30],
      ["a.md", 3],
    ]) {
      const data = `${filler.repeat(count)}${hidden(`${filler.repeat(6)}It is 91,000`)}After`;
      const text = (await readText(name, data)).texts.join();
      expect([text.includes("91,000"), text.endsWith("After")]).toEqual([false, true]);
      expect(text.match(/and so on/g)).toHaveLength(count * 10_000);
    }
  }, 60_000);

  test("and what follows is still known by its line", async () => {
    expect((await readText("CLAUDE.md", `${hidden("- x")}- Use tabs\n\n# Empty`)).notices.join()).toContain(
      "them: line 8",
    );
  });
});

describe("a rule keeps", () => {
  test.each([
    "**Never:**\n- Push to main\n- Skip tests",
    "**Never**\n\n- Push to main\n- Skip tests",
    "__Never__:\n\n1. Push to main\n2. Skip tests",
    "Never\n\n* Push to main",
    "Never do the following.\n\n- Push to main",
    "Work with care.\nYou must never:\n\n- Push to main",
    "禁止：\n\n- 推送到 main",
    "> **Never:**\n\n- Push to main",
    "**Never:**\n\nPush to main.",
    "Never:\n- Push to main\n\n```sh\ngit push\n```\n\n- Skip tests",
  ])("its lead-in in %j", async (text) => {
    expect(await rulesIn(`${text}\n\nUse tabs.`)).toEqual([text.replaceAll("\n\n", "\n"), "Use tabs."]);
  });

  test("a lead-in that is an item itself", async () => {
    expect(await rulesIn("1. **Never:**\n- Push\n- Skip\n2. Use tabs")).toEqual([
      "**Never:**\n- Push\n- Skip",
      "Use tabs",
    ]);
    expect(await rulesIn("- Never:\n- Push\n- Always:\n- Test")).toEqual(["Never:\n- Push", "Always:\n- Test"]);
    expect(await rulesIn("1. Never\n  - Push\n2. Use tabs")).toEqual(["Never\n  - Push", "Use tabs"]);
  });

  test("its heading and bullet when no-break spaces follow them", async () => {
    expect(await rulesIn("#\u00A0Never\n-\u00A0Push\n-\u00A0Skip")).toEqual(["Never: Push", "Never: Skip"]);
  });

  test("no sentence or item that only stands before it", async () => {
    expect(await rulesIn("Be brief.\n\n- **Use tabs**\n- Test")).toEqual(["Be brief.", "**Use tabs**", "Test"]);
  });

  test("all its headings, and no others", async () => {
    expect(
      await rulesIn("Never do these\n---\n### Git ###\n- Force-push\n### SQL:\n- Drop\n## Always\n- Test"),
    ).toEqual(["Never do these: Git: Force-push", "Never do these: SQL: Drop", "Always: Test"]);
  });
});

test("the block that setup wrote is left out, with a notice", async () => {
  const text = `${instructionsPart("CLAUDE.md").add("- Use tabs\n")}\n- Be brief`;
  expect(await readText("CLAUDE.md", text)).toMatchObject({
    texts: ["Use tabs", "Be brief"],
    notices: expect.arrayContaining([expect.stringContaining("`memory setup` wrote")]),
  });
});

describe("a project's rules", () => {
  const rule = (frontMatter) => `${frontMatter ? `---\n${frontMatter}\n---\n` : ""}- Validate every body`;
  const FILES = [
    [".cursor/rules/api.mdc", "description: API\nglobs: api/**/*.ts\nalwaysApply: false", ["api/**/*.ts"]],
    [".cursor/rules/deep/ts.mdc", "globs: *.{ts,tsx}, lib/**", ["*.{ts,tsx}", "lib/**"]],
    [".cursor/rules/always.mdc", "description: All\nglobs: *.ts\nalwaysApply: true", undefined],
    [".claude/rules/api.md", "paths:\n  - **/*.sql\n  - 'db/**'", ["**/*.sql", "db/**"]],
    [".claude/CLAUDE.md", "", undefined],
    [".github/instructions/api.instructions.md", 'applyTo: "**/*.ts,**/*.tsx"', ["**/*.ts", "**/*.tsx"]],
    [".github/copilot-instructions.md", 'applyTo: "**"', undefined],
    [".clinerules/api.md", 'paths: ["api/**"]', ["api/**"]],
    [".windsurf/rules/api.md", "trigger: glob\nglobs: [*.py, api/**]", ["*.py", "api/**"]],
    [".windsurfrules", "", undefined],
    [".roo/rules-code/api.txt", "", undefined],
    [".kiro/steering/api.md", "inclusion: fileMatch\nfileMatchPattern: 'api/**'", ["api/**"]],
    ["web/CLAUDE.md", "", ["web/"]],
    ["web/app/.clinerules", "", ["web/app/"]],
    ["web/.cursor/rules/ui.mdc", "globs: src/**,*.css,web/a.ts", ["web/src/**", "web/**/*.css", "web/a.ts"]],
  ];
  const others = [".cursor/mcp.json", ".claude/commands/a.md", ".claude/worktrees/a/CLAUDE.md", ".trash/CLAUDE.md"];
  const shop = repository(
    Object.fromEntries([...FILES.map(([name, top]) => [name, rule(top)]), ...others.map((name) => [name, "- No"])]),
  );
  const expected = (context_paths) => ({
    kind: "rule",
    content: "Validate every body",
    project: basename(shop),
    context_paths,
  });

  test.each(FILES)("in %s go to it with their paths", async (name, _, paths) => {
    expect((await read(join(shop, name))).memories).toEqual([expected(paths)]);
  });

  test("are all found from its root, and nothing else that is hidden", async () => {
    const inOrder = FILES.toSorted(([a], [b]) => (a < b ? -1 : 1));
    expect((await read(shop)).memories).toEqual(inOrder.map(([, , paths]) => expected(paths)));
    expect((await read(join(shop, ".cursor/rules"))).memories).toHaveLength(3);
  });

  test("keep the description that says when they apply", async () => {
    const { texts } = await readText(
      "a.MDC",
      rule("description: When writing handlers\nglobs:").replaceAll("\n", " \n"),
    );
    expect(texts).toEqual(["When writing handlers: Validate every body"]);
  });

  test("go where --project says, and keep their folder in an archive too", async () => {
    const zip = work.save(
      "a.zip",
      zipSync({ "main/web/AGENTS.md": Buffer.from(rule()), "main/a.png": Buffer.alloc(1) }),
    );
    for (const location of [join(shop, "web/CLAUDE.md"), zip]) {
      expect((await read(location, { project: "blog" })).memories).toEqual([
        { ...expected(["web/"]), project: "blog" },
      ]);
    }
  });

  test("need no repository where a rule folder marks the project", async () => {
    const folder = work.saveAll({ ".cursor/rules/a.mdc": rule(), "AGENTS.md": rule() });
    expect((await read(folder)).memories.map(({ project }) => project)).toEqual([basename(folder), undefined]);
  });
});

test("a memory bank is notes of its project, with the uids that their places give", async () => {
  const names = ["memory-bank/activeContext.md", ".kilocode/rules/memory-bank/brief.md", "web/cline_docs/plan.md"];
  const shop = repository(Object.fromEntries(names.map((name) => [name, "# Now\nWe are moving checkout."])));
  for (const name of names) {
    const [{ kind, project, uid, context_paths }] = (await read(join(shop, name))).memories;
    expect([kind, project, uid]).toEqual([
      undefined,
      basename(shop),
      stableUid("markdown", realpathSync(join(shop, name))),
    ]);
    expect(context_paths).toEqual(name.startsWith("web") ? ["web/"] : undefined);
  }
  expect((await read(shop)).memories).toHaveLength(3);
});

describe("a note", () => {
  test("with only front matter, or only a heading, is kept", async () => {
    const note = "---\ntitle: Staging database\nhost: db2.example.com\nversion: 1.10\ncreated: 2026-05-08\n---\n";
    expect((await readText("a.md", note)).texts).toEqual(["Staging database\n\nhost: db2.example.com\nversion: 1.10"]);
    expect((await readText("a.md", "# Call the bank")).texts).toEqual(["# Call the bank"]);
    expect((await readText("a.md", `${note}Ask Dana.`)).notices).toEqual(["Left out these fields: host, version."]);
    expect((await readText("a.md", "---\ntags: []\n---\n")).notices.join()).toContain("notes with no text");
  });

  test("may have two blocks of front matter, but prose between rules is prose", async () => {
    const under = async (text) => (await readText("n.md", `---\npermalink: n\ntype: note\n---\n\n${text}`)).memories;
    expect(await under("---\ntype: feedback\n---\nTwo sign.")).toMatchObject([{ kind: "rule", content: "Two sign." }]);
    expect((await under("---\nWarning: hot\n---\nTwo sign."))[0].content).toContain("Warning: hot");
  });

  test.each([
    ["---\nstatus: superseded by ADR-0007\n---\n", "superseded"],
    ["---\nStatus: Superseded\n---\n", "superseded"],
    ["---\nsuperseded_by: '[[0007]]'\n---\n", "superseded"],
    ["# Orders\n\n## Status\n\nSuperseded by [7](0007.md)\n\n", "superseded"],
    ["---\nstatus: rejected\n---\n", undefined],
    ["---\nsuperseded_by: null\nstatus: accepted, supersedes ADR-0001\n---\n", undefined],
  ])("that starts %j keeps its status, and its state is %p", async (start, state) => {
    const [note, fact] = (await readText("a.md", `${start}We use MongoDB.\n- [fact] It has no joins`)).memories;
    expect(note.content).toMatch(/supersede|rejected/i);
    expect([note.state, fact.state]).toEqual([state, state]);
  });

  test.each(["00:01:10", "2026-05-08", "12", "^1", "SHOP-12", "Speaker 1"])(
    "has no fact of the category [%s]",
    async (mark) => {
      const note = `# Call\n- [${mark}] We will not\n- [${mark}] ship on Friday`;
      expect((await readText("a.md", note)).texts).toEqual([note]);
    },
  );

  test("gives a fact its headings, its lead-in and all its lines, under the uid of its first line", async () => {
    const first = "Use MongoDB <private>says Dana</private>";
    const path = work.save("a.md", `# Orders\n## Options\n**Rejected:**\n- [idea] ${first}\n  for orders`);
    expect((await read(path)).memories[1]).toMatchObject({
      content: "Orders: Options: **Rejected** (idea): Use MongoDB \n  for orders",
      uid: stableUid(stableUid("markdown", realpathSync(path)), first),
    });
  });
});
