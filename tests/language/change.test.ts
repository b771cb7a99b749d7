import { expect, test } from "bun:test";
import fc from "fast-check";
import { readPairs } from "../../bench/facts/pairs.ts";
import * as change from "../../core/language/change.ts";
import { cosinesOf } from "../../core/profile.ts";

const compareFacts = (older, newer, cosine) => change.compareFacts(older, newer, cosine, cosinesOf());
const CLOSE = 0.9;
const pairs = readPairs("development");
const keepsBoth = (older, newer, cosine = 0.99) => ["new", "conflict"].includes(compareFacts(older, newer, cosine));

/** The wording does not tell an order from a description, a club from a firm, or a nationality from a name. */
const KNOWN_WRONG = ["Open port 443", "I joined Toastmasters", "My bank is British"];

// A miss keeps both texts, so a few are borne. The counts are today's, and may only fall.
test.each([
  ["replace", 23],
  ["reinforce", 7],
])("the development pairs labelled %s are judged so, but for %d", (label, most) => {
  const labelled = pairs.filter((pair) => pair.label === label);
  const missed = labelled.filter(({ older, newer }) => compareFacts(older, newer, CLOSE) !== label);
  expect(labelled.length).toBeGreaterThan(5 * most);
  expect(missed.length).toBeLessThanOrEqual(most);
  expect(missed.filter(({ older, newer }) => !keepsBoth(older, newer, CLOSE))).toEqual([]);
});

test("facts that are both true stay, however close their vectors are", () => {
  const lost = pairs.filter(({ label, older, newer }) => label === "keep" && !keepsBoth(older, newer));
  expect(lost.map(({ newer }) => newer)).toEqual(KNOWN_WRONG);
});

test.each([
  ["I live in Berlin", "Upgraded to Python 3.12"],
  ["I drive a Tesla", "I moved to Lisbon"],
  ["My email is jo@old.com", "I moved to Lisbon"],
  ["editor: vim", "I have two cats"],
  ["The project is called Falcon", "Call me Mike"],
  ["The project is called Falcon", "We switched to Postgres"],
  ["We replaced Sendgrid with Postmark", "We now use Vitest"],
  ["We use npm in the web app", "We switched to pnpm"],
  ["I am single", "Use double quotes"],
  ["The API listens on port 8080", "Use the v3 API from now on"],
  ["Refresh tokens last 30 days", "The timeout was changed from 30 to 45"],
  ["I live in Moscow", "Я переехал в Москву"],
])("%j outlives the unrelated %j", (older, newer) => {
  expect(keepsBoth(older, newer)).toBe(true);
});

test.each([
  ["We use Postgres", "We use MySQL"],
  ["Timeout is 30s", "Timeout is 120s for uploads"],
  ["The port is 8080", "The port is probably 9090"],
  ["Bob is the tech lead", "Carol is the tech lead"],
])("doubt about %j and %j is a conflict", (older, newer) => {
  expect(compareFacts(older, newer, CLOSE)).toBe("conflict");
});

test("a long text is not replaced for one changed value", () => {
  const background = "The gateway fronts every public route and ends TLS. ".repeat(8);
  expect(compareFacts(`${background}The port is 80.`, `${background}The port is now 81.`, 0.99)).toBe("conflict");
});

test("other languages are never replaced", () => {
  expect(compareFacts("Der Server läuft auf Port 8080", "Der Server läuft jetzt auf Port 9090", 0.99)).toBe("new");
});

const texts = fc.constantFrom(...pairs.flatMap(({ older, newer }) => [older, newer]));
const seeded = { seed: 4, numRuns: 400 };

test("case and spacing make no new fact", () => {
  fc.assert(
    fc.property(
      texts,
      (text) => compareFacts(text, ` ${text.toUpperCase().replaceAll(" ", "  ")}\n`, CLOSE) === "reinforce",
    ),
    seeded,
  );
});

test("a text with one more word, number or negation is never dropped as a repeat", () => {
  const extra = fc.constantFrom("zebra", "4711", "Olaf", "not", "only", "src/x.ts", "не", "срочно");
  fc.assert(
    fc.property(texts, extra, fc.nat(), (text, word, place) => {
      const words = text.split(" ");
      const longer = words.toSpliced(place % (words.length + 1), 0, word).join(" ");
      return compareFacts(text, longer, 0.99) !== "reinforce";
    }),
    { ...seeded, numRuns: 1500 },
  );
});

test("two environments, tickets or people never replace each other", () => {
  const owners = fc.constantFrom(
    ["On staging", "On production"],
    ["In ticket 12", "In ticket 13"],
    ["For Alice", "For Bob"],
  );
  fc.assert(
    fc.property(fc.constantFrom(...pairs), owners, ({ older, newer }, [one, other]) =>
      keepsBoth(`${one}, ${older}`, `${other}, ${newer}`),
    ),
    { ...seeded, numRuns: 1500 },
  );
});

test("any two texts get a verdict", () => {
  const text = fc.oneof(texts, fc.string({ unit: "binary" }), fc.string());
  fc.assert(
    fc.property(text, text, (older, newer) =>
      ["new", "conflict", "replace", "reinforce"].includes(compareFacts(older, newer, CLOSE)),
    ),
    seeded,
  );
});
