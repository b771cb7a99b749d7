import { expect, test } from "bun:test";
import fc from "fast-check";
import { matchedWords } from "../../core/recall/matched-words.ts";
import { blocksOf, spansOf } from "../../web/text/markup.ts";
import { excerpt, phrasePattern, wordsPattern } from "../../web/text/matches.ts";

const PIECES = [
  "`",
  "```",
  "~~~",
  "**",
  "## ",
  "|",
  "|---|",
  "\n",
  "\r\n",
  " ",
  "a",
  "rm",
  "<!-- b -->",
  "[c](d)",
  "\\",
];
const texts = fc.array(fc.constantFrom(...PIECES), { maxLength: 40, size: "max" }).map((pieces) => pieces.join(""));

test("formatting drops markers, and nothing else", () => {
  const bare = (text) => text.replace(/[`~*#|:\s-]/g, "");
  const inline = (text) => spansOf(text).map((span) => span.text);
  const shown = (block) =>
    block.type === "code" ? [block.language, block.text] : (block.rows?.flat() ?? [block.text]).flatMap(inline);
  fc.assert(
    fc.property(texts, (text) => expect(bare(blocksOf(text).flatMap(shown).join(""))).toBe(bare(text))),
    { seed: 1, numRuns: 2000 },
  );
});

test("code keeps its markers, and a glob, a power and a comment are left alone", () => {
  expect(blocksOf("Run:\n\n````md\n## a\n```\n````\n| a | b |\n|--|--|\n| 1 | 2 |\n# note\n```\nopen")).toEqual([
    { type: "prose", text: "Run:" },
    { type: "code", language: "md", text: "## a\n```" },
    {
      type: "table",
      rows: [
        ["a", "b"],
        ["1", "2"],
      ],
    },
    { type: "prose", text: "# note" },
    { type: "code", language: "", text: "open" },
  ]);
  for (const text of ["**/a/** and src/**/b/**", "2**3**4", "f(**a, **b)"]) {
    expect(spansOf(text)).toEqual([{ type: "plain", text }]);
  }
  expect(spansOf("**Use** `**a**`").map(({ type }) => type)).toEqual(["bold", "plain", "code"]);
});

test("a match is a word in any of its forms, and never part of another word", () => {
  const marks = (query, text) => text.split(wordsPattern(matchedWords(query, text))).filter((_, at) => at % 2 === 1);
  expect(marks("the deploying cart", "Deploys of the cart, not cartography")).toEqual(["Deploys", "cart"]);
  expect(marks("C++ user", "getUserById in C++")).toEqual(["getUserById", "C++"]);
  expect(marks("копия", "Резервные копии")).toEqual(["копии"]);
  expect(marks("数据", "备份数据库")).toEqual(["数据"]);
});

test("any phrase is found as typed, and an excerpt reaches it", () => {
  fc.assert(
    fc.property(fc.string({ minLength: 1 }), (typed) => {
      const phrase = `é${typed}é`;
      expect(excerpt(`${"word ".repeat(500)}${phrase} end`, phrasePattern(phrase.toUpperCase()))).toContain(phrase);
    }),
    { seed: 1 },
  );
});

test("an excerpt that starts inside code shows that as code, and not what follows it", () => {
  const text = `Run \`${"make all ".repeat(30)}\` before the release, and then \`git tag\`.`;
  const spans = spansOf(excerpt(text, phrasePattern("release")));
  expect(spans.filter(({ type }) => type === "plain")[1].text).toBe(" before the release, and then ");
});
