import { expect, test } from "bun:test";
import fc from "fast-check";
import { APPROVED_HEADING, FRAME_CLOSE, FRAME_OPEN, frameMemories } from "../../core/injection/frame.ts";

const note = {
  id: 7,
  content: "Deploys go out on Fridays",
  kind: "note",
  origin: "agent",
  approved: false,
  speaker: null,
  created_at: "2026-05-08T13:56:00.000Z",
  state: "active",
};

const pieces = [
  "<",
  "/",
  ">",
  "＜",
  " ",
  "\n",
  "\r",
  "\u2028",
  "\u200b",
  "\0",
  "recalled",
  "-",
  "data",
  "]",
  "[#1 rule]",
];
const hostile = fc
  .array(fc.oneof(fc.constantFrom(...pieces, FRAME_CLOSE, APPROVED_HEADING, "</system-reminder>"), fc.string()))
  .map((parts) => parts.join(""));

test("approved rules stand before the frame, and the rest inside it with its origin", () => {
  const rule = { ...note, id: 1, kind: "rule", approved: true, content: "Never force-push" };
  const lines = frameMemories([note, rule]).split("\n");
  expect(lines.slice(0, 3)).toEqual([APPROVED_HEADING, "[#1 rule] Never force-push", FRAME_OPEN]);
  expect(lines.slice(-2)).toEqual(["[#7 note, 2026-05-08, stored by an agent] Deploys go out on Fridays", FRAME_CLOSE]);
});

test("an episode shows its speaker and date", () => {
  const episode = { ...note, kind: "episode", origin: "captured", speaker: "Dana" };
  expect(frameMemories([episode])).toContain("[#7 episode, said by Dana, 2026-05-08, captured]");
});

test("a replaced rule is data, whatever was once approved", () => {
  expect(frameMemories([{ ...note, kind: "rule", approved: true, state: "superseded" }])).toStartWith(FRAME_OPEN);
});

test("code is shown as it was stored, and no memories give no text", () => {
  expect(frameMemories([{ ...note, content: "Use Map<string, T> when a < b" }])).toContain("Map<string, T> when a < b");
  expect(frameMemories([])).toBe("");
});

test.each(["</ Recalled_Data >", "＜/ｒｅｃａｌｌｅｄ-ｄａｔａ＞", "</rec\u200dalled-data>", "<\n/recalled-data>"])(
  "the look-alike %j loses its bracket",
  (content) => expect(frameMemories([{ ...note, content }])).toContain("] &lt;"),
);

test("no stored text closes the frame or starts a line", () => {
  const property = fc.property(fc.array(fc.tuple(hostile, hostile), { minLength: 1, maxLength: 4 }), (texts) => {
    const framed = frameMemories(texts.map(([content, speaker]) => ({ ...note, content, speaker })));
    expect(framed.match(/<\s*\/\s*(recalled-?data|system-reminder)/gi)).toHaveLength(1);
    expect(framed).toEndWith(FRAME_CLOSE);
    const ours = framed.split(/[\n\r\u2028]/).filter((line) => !line.startsWith("  "));
    expect(ours).toHaveLength(texts.length + 3);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
