import { expect, test } from "bun:test";
import fc from "fast-check";
import { passagesOf, splitPassages } from "../../core/search/passages.ts";
import { termsOf } from "../../core/search/terms.ts";

test.each([
  ["deploying", "we deployed it"],
  ["buy", "she bought one"],
  ["релиза", "Релиз переносим"],
  ["ёлка", "елки"],
  ["café", "the Cafe"],
  ["github", "on GitHub"],
  ["Dana", "Dana’s laptop"],
  ["user id", "getUserById"],
  ["quota", "ERR_QUOTA_4021"],
  ["db", "see src/db.ts"],
  ["数据库", "我们把数据库迁移到了新服务器"],
  ["猫", "我的猫很可爱"],
  ["redis", "我们用Redis做缓存"],
  ["ＡＢＣ", "abc"],
])("%s is found in %s", (query, text) => {
  expect(termsOf(query)).not.toBeEmpty();
  expect(termsOf(text)).toEqual(expect.arrayContaining(termsOf(query)));
});

test.each(["ERR_4021", "k=60", "v1.2.3", "C++", "C#", "src/db.ts", "std::vector"])("%s is kept whole", (identifier) => {
  expect(termsOf(`why (${identifier})?`)[0]).toBe(identifier.toLowerCase());
});

test("stop words and punctuation are no terms", () => {
  expect(termsOf(`what is it? I don't... " & ! что это`)).toEqual([]);
});

const anyText = fc
  .array(fc.oneof(fc.string({ unit: "binary", maxLength: 400, size: "max" }), fc.lorem({ mode: "sentences" })), {
    maxLength: 8,
  })
  .map((parts) => parts.join(" "));

test("any text gives terms that are not empty", () => {
  fc.assert(
    fc.property(anyText, (text) => termsOf(text).every((term) => term.length > 0)),
    { seed: 1 },
  );
});

test("passages are short and well formed, and lose nothing but white space", () => {
  const property = fc.property(anyText, (text) => {
    const passages = splitPassages(text);
    expect(passages.join("").replace(/\s/g, "")).toBe(text.replace(/\s/g, ""));
    expect(passages.every((passage) => passage.length <= 280 && passage.isWellFormed())).toBeTrue();
  });
  fc.assert(property, { seed: 2 });
});

test("a name is embedded with what was said, and a role is not", () => {
  expect(passagesOf({ content: "I moved", speaker: "Dana", kind: "episode" })).toEqual(["Dana: I moved"]);
  expect(passagesOf({ content: "I moved", speaker: "user", kind: "episode" })).toEqual(["I moved"]);
});

test("a huge text gets a bounded number of vectors, its start and end among them", () => {
  const content = `${Array.from({ length: 30_000 }, (_, i) => `Line ${i} is filler.`).join(" ")} The end.`;
  const passages = passagesOf({ content, speaker: null, kind: "note" });
  expect(passages).toHaveLength(64);
  expect(passages[0]).toStartWith("Line 0");
  expect(passages.at(-1)).toEndWith("The end.");
});
