import { afterAll, expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { COMMANDS } from "../../cli/commands.ts";
import { buildProgram } from "../../cli/program.ts";
import { BINARY, Home, ROOT } from "../support/home.ts";

const home = new Home({ PATH: `${dirname(BINARY)}:/usr/bin:/bin` });
afterAll(() => home.dispose());

const pages = ["README.md", "CONTRIBUTING.md", ...new Bun.Glob("docs/*.md").scanSync(ROOT)].map((name) => ({
  name,
  text: readFileSync(join(ROOT, name), "utf8"),
}));
const blocksOf = (text, language) =>
  [...text.matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, "gm"))].map(([, block]) => block);
const undated = (text) => text.replace(/\d{4}-\d\d-\d\d/g, "DATE");

test.each(pages.flatMap(({ name, text }) => blocksOf(text, "console").map((block) => [name, block])))(
  "a session in %s prints what it shows",
  async (_, block) => {
    const { env, dir } = home.newUser();
    for (const step of block.split(/^\$ /m).slice(1)) {
      const [command, ...shown] = step.split("\n");
      const shell = Bun.spawn(["bash", "-c", `${command} 2>&1`], { env, cwd: dir });
      expect(undated(await shell.stdout.text())).toBe(undated(shown.join("\n")));
    }
  },
);

test("every command and flag in the pages' scripts exists", async () => {
  const program = await buildProgram(Object.keys(COMMANDS));
  const flagsOf = (command) => [
    ...command.options.flatMap((option) => [option.long, option.short]),
    ...command.commands.flatMap(flagsOf),
  ];
  const lines = pages
    .flatMap(({ text }) => blocksOf(text, "sh"))
    .flatMap((block) => block.replaceAll("\\\n", " ").split("\n"));
  const used = lines.flatMap(
    (line) => /(?:^|\s)memory ([a-z][^#|>]*)/.exec(line.replace(/"[^"]*"|'[^']*'/g, "TEXT"))?.[1] ?? [],
  );
  const unknown = used.filter((line) => {
    const [name, ...words] = line.split(" -- ")[0].trim().split(/\s+/);
    const command = program.commands.find((each) => each.name() === name);
    const known = command && [...flagsOf(command), ...program.options.map((option) => option.long), "--help"];
    return !known || words.some((word) => /^--?[a-z]/.test(word) && !known.includes(word.split("=")[0]));
  });
  expect(used.length).toBeGreaterThan(20);
  expect(unknown).toEqual([]);
});

test("every link between pages leads somewhere", () => {
  const broken = pages.flatMap(({ name, text }) =>
    [...text.replace(/```[\s\S]*?```|`[^`\n]*`/g, "").matchAll(/\]\((?!https?:|#)([^)#]+)/g)]
      .filter(([, target]) => !existsSync(join(ROOT, dirname(name), target)))
      .map(([, target]) => `${name}: ${target}`),
  );
  expect(broken).toEqual([]);
});
