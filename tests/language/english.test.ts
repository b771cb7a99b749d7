import { expect, test } from "bun:test";
import { languageOf } from "../../core/language/detect.ts";
import { triplesOf } from "../../core/language/english.ts";

test.each([
  ["english", "db port: 5432"],
  ["english", "limit 512Mi on example.com"],
  ["english", "José is at the café"],
  ["russian", "Перешли с Jest на Vitest"],
  ["other", "Der Server läuft auf Port 8080"],
  ["other", "Ana vive en Madrid"],
  ["other", "Я живу в Києві"],
  ["other", "Redis 的端口是 6379"],
  ["other", "12345"],
])("%s: %s", (language, text) => {
  expect(languageOf(text)).toBe(language);
});

test("each verb gives a triple, and a later one keeps the subject", () => {
  expect(triplesOf("The staging server does not use port 8080. Alice prefers dark mode and hates tabs.")).toEqual([
    { subject: "staging server", verb: "use", object: "port 8080", negated: true },
    { subject: "alice", verb: "prefer", object: "dark mode", negated: false },
    { subject: "alice", verb: "hate", object: "tabs", negated: false },
  ]);
});

test("other languages have no triples", () => {
  expect(triplesOf("Релиз переносим на пятницу")).toEqual([]);
});
