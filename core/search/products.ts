/**
 * People ask for a sort of tool, and notes name the product: "what linter do we use?", "We are on Biome". An embedder
 * does not know the newer products, so in a query the word for the sort also stands for the names of its products.
 */
import { valuesOf } from "../language/facts/kinds.ts";
import { wordSet } from "../language/word-set.ts";
import { termsOfWord } from "./terms.ts";

/** The sorts whose word, in a developer's question, means nothing else. */
const SORTS = [
  "linter",
  "bundler",
  "database",
  "orm",
  "framework",
  "runtime",
  "editor",
  "browser",
  "ci",
  "os",
  "license",
] as const;
const OTHER_WORDS = {
  formatter: "linter",
  линтер: "linter",
  db: "database",
  ide: "editor",
  licence: "license",
} as const;
/** Names that are ordinary words more often than not. */
const ORDINARY = wordSet("black solid remix node cursor nano sublime edge brave arch windows drone apache bun");

let names: Map<string, string[]> | undefined;

/** The search terms of the products that a term stands for. Most terms have none. */
export function productsOf(term: string): readonly string[] {
  const termOf = (word: string): string => termsOfWord(word)[0];
  names ??= new Map(
    [...SORTS.map((sort) => [sort, sort] as const), ...Object.entries(OTHER_WORDS)].map(([word, sort]) => [
      termOf(word),
      valuesOf(sort)
        .filter((name) => !ORDINARY.has(name))
        .map(termOf),
    ]),
  );
  return names.get(term) ?? [];
}
