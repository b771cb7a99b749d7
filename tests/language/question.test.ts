import { expect, test } from "bun:test";
import { isMereQuestion, seeksKnowledge } from "../../core/language/question.ts";

test.each([
  "What port does staging use?",
  "what is the staging port",
  "how do we deploy",
  "which database do we use",
  "should we upgrade",
  "Is it 8080? Or 9090?",
  "Hi! Where are the logs?",
  "Did J. K. Rowling write it, e.g. the first one?!",
  "When the build fails, what do we do? 🤔",
  "Когда релиз?",
  "почему упала сборка",
  "Работает ли кэш",
  "数据库端口是多少？",
  "リリースはいつですか",
  "Quel est le port ?",
  "¿Dónde vive Ana?",
])("%j only asks", (text) => {
  expect(isMereQuestion(text)).toBe(true);
});

test.each([
  "When the build fails, clear the cache",
  "when the build fails clear the cache",
  "What we learned: pin the version",
  "What is left is the migration",
  "How to deploy: run make ship",
  "Where possible use streams",
  "Why is CI slow? Because the cache is cold.",
  "Q: which port?\nA: 8080",
  "The deploy failed at 3pm. Is it the cache?",
  "Will prefers dark mode",
  "Do not deploy on Fridays",
  "Do the migration first",
  "Should the build fail, clear the cache",
  "The exit code is in $?",
  "Optional fields end with ?",
  'The prompt says "Are you sure?"',
  "Когда сборка падает, чисти кэш",
  "Где возможно, используй потоки",
  "Какой порт? 8080.",
  "端口是多少？是5432。",
  "",
])("%j tells something", (text) => {
  expect(isMereQuestion(text)).toBe(false);
});

test.each([
  ["Why does the importer skip the last row?", true],
  ["can you tell me which port staging uses", true],
  ["Didn't we fix the retry loop last time?", true],
  ["How should we name migrations?", true],
  ["Напомни, где лежат логи", true],
  ["Can you add a flag for the port?", false],
  ["What about a retry loop?", false],
  ["Why is this test failing?", false],
  ["The cache is cleared on deploy, right?", false],
  ["Можешь добавить флаг?", false],
  ["Add a flag for the port", false],
  [`${"The log has a line on the cache. ".repeat(20)}Why was the cache cleared?`, false],
])("whether %j seeks what is known from before: %p", (text, seeks) => {
  expect(seeksKnowledge(text)).toBe(seeks);
});
