import { expect, test } from "bun:test";
import fc from "fast-check";
import { readPairs } from "../../bench/facts/pairs.ts";
import { claimOf } from "../../core/changes/claim.ts";
import { featuresOf } from "../../core/changes/features.ts";
import fitted from "../../core/changes/fitted.json";
import { scoreOf } from "../../core/changes/judge.ts";
import { sureChange } from "../../core/language/change.ts";

const pairs = [...readPairs("development"), ...readPairs("development-notes")];

test("the wording never hides a true fact, nor takes an update for a repeat", () => {
  const allowed = {
    keep: [undefined],
    replace: [undefined, "replace", "displace"],
    reinforce: [undefined, "reinforce"],
  };
  expect(pairs.filter(({ label, older, newer }) => !allowed[label].includes(sureChange(older, newer)))).toEqual([]);
});

test.each([
  ["LOG_LEVEL=debug", "LOG_LEVEL=warn", "replace"],
  ["The rent is $1,200", "The rent is $1,350", "replace"],
  ["Sessions expire after 24 hours", "Sessions now expire after 2 hours", "replace"],
  ["Dad drives", "Dad doesn't drive any more", "replace"],
  ["Я пью кофе", "Я больше не пью кофе", "replace"],
  ["Use black", "Use ruff instead of black", "displace"],
  ["Мы используем Jest", "Мы перешли с Jest на Vitest", "displace"],
  ["Our drummer is Kofi", "Kofi is our drummer", "reinforce"],
  ["We have six hens", "We have 6 hens", "reinforce"],
])("%j, then %j: %s", (older, newer, change) => {
  expect(sureChange(older, newer)).toBe(change);
});

test.each([
  ["Jest is slow on Windows", "We switched from Jest to Vitest"],
  ["I was born in Berlin", "I moved from Berlin to Lisbon"],
  ["We use Jest", "We may have switched from Jest to Vitest"],
  ["Alice uses vim", "I switched from vim to emacs"],
  ["We use Redis and Postgres", "We switched from Redis to Valkey"],
  ["Refresh tokens last 30 days", "The timeout was changed from 30 to 45"],
  ["I live in Moscow", "Я переехал в Москву"],
  ["The SDK runs on Android 13", "The SDK now runs on Android 14"],
  ["PR: 412", "PR: 413"],
  ["Fixed: 1201", "Fixed: 1207"],
  ["There are 3 bugs in the parser", "There are 4 bugs in the parser"],
  ["Der Server läuft auf Port 8080", "Der Server läuft jetzt auf Port 9090"],
  [80, 81].map((port) => `${"The gateway fronts every route. ".repeat(11)}The port is ${port}.`),
])("the wording proves nothing of %j and %j", (older, newer) => {
  expect(sureChange(older, newer)).toBeUndefined();
});

const texts = fc.constantFrom(...pairs.flatMap(({ older, newer }) => [older, newer]));
const seeded = { seed: 4, numRuns: 1500 };

test("case and spacing make no new fact", () => {
  fc.assert(
    fc.property(texts, (text) => sureChange(text, ` ${text.toUpperCase().replaceAll(" ", "  ")}\n`) === "reinforce"),
    seeded,
  );
});

test("a text with one more word, number or negation is never dropped as a repeat", () => {
  const extra = fc.constantFrom("zebra", "4711", "Olaf", "not", "only", "src/x.ts", "не", "срочно");
  fc.assert(
    fc.property(texts, extra, fc.nat(), (text, word, place) => {
      const words = text.split(" ");
      return sureChange(text, words.toSpliced(place % (words.length + 1), 0, word).join(" ")) !== "reinforce";
    }),
    seeded,
  );
});

test("two environments, tickets or people never replace each other", () => {
  const owners = fc.constantFrom(
    ["On staging", "On production"],
    ["In ticket 12", "In ticket 13"],
    ["For Alice", "For Bob"],
  );
  fc.assert(
    fc.property(
      fc.constantFrom(...pairs),
      owners,
      ({ older, newer }, [one, other]) => sureChange(`${one}, ${older}`, `${other}, ${newer}`) === undefined,
    ),
    seeded,
  );
});

test("any two texts get a score, and every feature has a fitted weight", () => {
  const text = fc.oneof(texts, fc.string({ unit: "binary" }), fc.string());
  fc.assert(
    fc.property(text, text, (older, newer) => {
      sureChange(older, newer);
      const features = featuresOf(claimOf(older), claimOf(newer), 0.5);
      return Number.isFinite(scoreOf(features)) && Object.keys(features).every((name) => name in fitted);
    }),
    { ...seeded, numRuns: 400 },
  );
});
