import { expect, test } from "bun:test";
import fc from "fast-check";
import snowball from "snowball-stemmers";
import { englishStem } from "../../core/language/stemmers.ts";

const ENDINGS =
  "s es ies ied sses ed eed ing ingly ly y e l ational ization fulness iviti biliti alize icate ative ement ion er ous";

test("the English stemmer agrees with Snowball's own", () => {
  const reference = snowball.newStemmer("english");
  const root = fc.oneof(
    fc.stringMatching(/^[a-z]{1,8}$/),
    fc.constantFrom("gener", "commun", "arsen", "sk", "d", "succ", "hop"),
  );
  const endings = fc.array(fc.constantFrom(...ENDINGS.split(" ")), { maxLength: 3 });
  const property = fc.property(root, endings, (start, rest) => {
    const word = start + rest.join("");
    expect(englishStem(word)).toBe(reference.stem(word));
  });
  fc.assert(property, { seed: 1, numRuns: 5000 });
});
