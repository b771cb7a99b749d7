import { expect, test } from "bun:test";
import { guessCategory } from "../../core/language/category.ts";

test.each([
  ["fact", "Staging listens on 8080"],
  ["fact", "Run time is about 4 minutes"],
  ["fact", "No field may be renamed"],
  ["fact", "Errors go to Sentry"],
  ["fact", "Сумма не может быть отрицательной"],
  ["fact", "Память сервера 16 ГБ"],
  ["fact", "数据库端口是5432"],
  ["strategy", "When the build fails, clear the cache"],
  ["strategy", "Always squash before merging"],
  ["strategy", "The flaky test was fixed by freezing the clock"],
  ["strategy", "Если сборка падает, очищай кэш"],
  ["assumption", "The crash is probably a race"],
  ["assumption", "I think Dana owns billing"],
  ["assumption", "Кажется, дело в кэше"],
  ["failure", "The migration failed on the orders table"],
  ["failure", "Raising the timeout didn't help"],
  ["failure", "Сборка упала после обновления"],
  ["failure", "Перезапуск не помог"],
])("a %s: %s", (category, text) => {
  expect(guessCategory(text)).toBe(category);
});
