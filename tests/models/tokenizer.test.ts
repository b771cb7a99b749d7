import { describe, expect, test } from "bun:test";
import { Tokenizer } from "@huggingface/tokenizers";
import fc from "fast-check";
import { builtInRecipe } from "../../models/built-in.ts";
import { download } from "../../scripts/models/download.ts";
import { EMBEDDER } from "../../scripts/models/pins.ts";

const embedder = builtInRecipe("embedder", "native").tokenizer;
const reranker = builtInRecipe("reranker", "native").tokenizer;

test("the packed vocabulary gives the same ids as the library's own", async () => {
  const definition = JSON.parse(String(await download(EMBEDDER, "tokenizer.json")));
  const library = new Tokenizer(definition, {});
  const piece = fc.nat(Object.keys(definition.model.vocab).length - 1).map((id) => library.decode([id]));
  const text = fc.oneof(
    fc.array(piece, { maxLength: 20 }).map((pieces) => pieces.join("")),
    fc.string({ unit: "binary", maxLength: 30 }),
    fc.string({ unit: "grapheme", maxLength: 30 }),
    fc.lorem({ maxCount: 30 }),
  );
  const examples = [
    ["Релиз переносим на пятницу"],
    ["我们周五发布 🎉🧿🧿"],
    ["getUserById(42) <|return|> [MASK]"],
    [""],
  ];
  const sameIds = (sample) => {
    const tidy = sample.replace(/\s{2,}/g, " ").trim();
    expect(embedder.encode(sample).ids).toEqual(library.encode(tidy).ids);
  };
  fc.assert(fc.property(text, sameIds), { seed: 1, numRuns: 1000, examples });
});

describe("a long text", () => {
  test.each([
    ["words", "release day ".repeat(90_000)],
    ["one word", "x7".repeat(500_000)],
    ["Chinese", "我们周五发布".repeat(55_000)],
  ])("of %s is cut to the limit and keeps its closing token", (_, text) => {
    const { ids } = embedder.encode(text);
    expect([ids.length, ids[0], ids.at(-1)]).toEqual([512, 179934, 179938]);
  });

  test("of blanks does not push the words out", () => {
    expect(embedder.encode(`${" \n".repeat(400_000)}release day`)).toEqual(embedder.encode("release day"));
  });

  test("leaves room for both halves of a pair", () => {
    const [{ ids, types }] = reranker.encodePairs("why ".repeat(8000), ["because ".repeat(100_000)]);
    expect(ids.length).toBe(512);
    expect(ids.filter((id) => id === 102)).toHaveLength(2);
    expect(ids.at(-1)).toBe(102);
    expect(types.filter((type) => type === 1)).toHaveLength(254);
  });
});
