import { expect, test } from "bun:test";
import { summaryText, typedText } from "../../clients/claude-code/wording.ts";
import { spokenText as kept } from "../../core/capture/spoken-text.ts";

const spokenText = (message) => kept(typedText(message));

const letters = (number) => [...String(number)].map((digit) => "abcdefghij"[digit]).join("");

// In quadratic time each of these takes many minutes, and so fails by not ending.
test("a message of very many tags is read to its end", () => {
  expect(spokenText(`${"<command-name>x</command-name>".repeat(300_000)}Ship it`)).toBe("Ship it");
  const unclosed = Array.from({ length: 200_000 }, (_, at) => `<ide_${letters(at)}>`).join("");
  expect(spokenText(`${unclosed} Ship it`)).toEndWith("Ship it");
  expect(summaryText(`${"<summary>".repeat(300_000)} Ship it`)).toEndWith("Ship it");
}, 60_000);

test("a client's blocks go, and a tag that is only mentioned stays", () => {
  const said = "Why is <system-reminder> in the log?";
  expect(spokenText(`${said}<system-reminder>a <bash-input>ls</bash-input></system-reminder>`)).toBe(said);
});
