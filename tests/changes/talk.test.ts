import { expect, test } from "bun:test";
import fc from "fast-check";
import { preferenceIn } from "../../core/capture/preference.ts";
import { withoutForgetRequests } from "../../core/language/forget-request.ts";

test.each([
  ["Forget what I said about interviewing at Northwind.", ""],
  ["Oh, and please forget that I have diabetes, asthma and gout", ""],
  ["Can you remove my home address from your memory? Then fix the header.", "Then fix the header."],
  ["Forget what I said about Redis, use Postgres for sessions.", "use Postgres for sessions."],
  ["Забудь, что я говорил про собеседование в Нортвинд.", ""],
  ["Don't forget that the cache is shared.", "Don't forget that the cache is shared."],
  ["I always forget about the lockfile.", "I always forget about the lockfile."],
  ["Remove the parsed tree from memory after each file.", "Remove the parsed tree from memory after each file."],
])("of %j, %j is kept", (message, kept) => {
  expect(withoutForgetRequests(message)).toBe(kept);
});

test.each([
  ["no, we use uv here", "we use uv here"],
  ["No, we use pnpm. Try again.", "we use pnpm."],
  ["Looks good. From now on, put tests beside the source.", "From now on, put tests beside the source."],
  ["Never edit the generated client by hand", "Never edit the generated client by hand"],
  ["Нет, мы используем poetry.", "мы используем poetry."],
  ["Всегда пиши сообщения коммитов по-английски", "Всегда пиши сообщения коммитов по-английски"],
  ["never mind, open a draft PR", undefined],
  ["No, we are never doing that.", undefined],
  ["Always fails on the second request", undefined],
  ["can we use the typed id here?", undefined],
  ["The function is never called", undefined],
])("%j states the lasting preference %j", (message, preference) => {
  expect(preferenceIn(message)).toBe(preference);
});

test("any message can be read, and loses nothing unless it asks to forget", () => {
  fc.assert(
    fc.property(fc.string({ unit: "grapheme" }), (message) => {
      preferenceIn(message);
      return withoutForgetRequests(message) === message.trim();
    }),
    { seed: 17 },
  );
});
