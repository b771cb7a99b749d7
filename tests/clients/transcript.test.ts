import { afterAll, describe, expect, test } from "bun:test";
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { folderNameOf } from "../../clients/claude-code/folders.ts";
import { readTranscript } from "../../clients/claude-code/transcript.ts";
import { TranscriptReader } from "../../clients/claude-code/transcript-reader.ts";
import { summaryText, typedText } from "../../clients/claude-code/wording.ts";
import { parsedIn } from "../../clients/fields.ts";
import { distil } from "../../core/capture/distil.ts";
import { spokenText } from "../../core/capture/spoken-text.ts";
import { line, said } from "./transcript-lines.ts";

const folder = mkdtempSync(join(tmpdir(), "transcript-"));
const path = join(folder, "session.jsonl");
afterAll(() => rmSync(folder, { recursive: true }));

const messagesOn = (...lines) => {
  const reader = new TranscriptReader(Date.now());
  const events = lines.flatMap((json) => reader.eventsOn(parsedIn(json) ?? {}));
  return events.flatMap((event) => distil(event, { commands: true })).filter(({ text }) => text);
};
const textOn = (json) => messagesOn(json)[0]?.text;
const readFrom = (offset) => Array.fromAsync(readTranscript(path, offset));

test.each([
  ["a tool's result", line("user", [{ type: "tool_result", content: "page" }, ...said("from the tool")])],
  ["thinking", line("assistant", [{ type: "thinking", thinking: "hmm" }])],
  ["a subagent's message", line("user", "explore", { isSidechain: true })],
  ["an injected message", line("user", "skill text", { isMeta: true })],
  ["a message from another session", line("user", "do this", { origin: { kind: "peer" } })],
  ["a task's notice", line("user", "<task-notification>done</task-notification>")],
  ["a command's output", line("user", "<local-command-stdout>ok</local-command-stdout>")],
  ["hook context", line("attachment", "", { attachment: { type: "hook_additional_context", content: ["ours"] } })],
  ["our frame, echoed", line("assistant", said("<recalled-data>\n[#1 note] x\n</recalled-data>"))],
  ["an API error", line("assistant", said("API Error: 529"), { isApiErrorMessage: true })],
  ["a private message", line("user", "<private>my diagnosis</private>")],
])("%s is not captured", (_, json) => expect(textOn(json)).toBeUndefined());

test("what was typed in mid-turn is captured", () => {
  const attachment = { type: "queued_command", prompt: "use pnpm", commandMode: "prompt" };
  expect(textOn(line("attachment", "", { attachment }))).toBe("use pnpm");
});

test("a hook's copy of a message gives the text that the transcript's does", () => {
  const command = "<command-message>fix</command-message>\n<command-name>/fix</command-name>\n";
  expect(textOn(line("user", `${command}<command-args>the login</command-args>`))).toBe(typedText("/fix the login"));
  const blocks = [...said("<ide_opened_file>a.ts</ide_opened_file>"), ...said("/health returns 503")];
  expect(textOn(line("user", blocks))).toBe("/health returns 503");
  const summary =
    "This session is being continued from a previous conversation.\n\nSummary:\nWe chose Redis.\n\nIf you need specific details from before compaction, read the transcript.";
  expect(textOn(line("user", summary, { isCompactSummary: true }))).toBe("We chose Redis.");
  expect(summaryText("<analysis>Hmm.</analysis>\n<summary>\nWe chose Redis.\n</summary>")).toBe("We chose Redis.");
});

test("a very long message keeps its start and end, and says that it was cut", () => {
  const text = spokenText(`first ${"log line\n".repeat(50_000)} last`);
  expect(text).toMatch(/^first .*was not captured.* last$/s);
  expect(spokenText(text)).toBe(text);
});

test("no line, whatever its shape, throws", () => {
  const field = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom("user", "assistant"));
  const shape = fc.record({
    type: field,
    timestamp: field,
    origin: field,
    attachment: field,
    message: fc.record({ content: field }),
  });
  const property = fc.property(fc.oneof(fc.json(), fc.string(), shape.map(JSON.stringify)), (json) => {
    return messagesOn(json).every(({ at }) => Number.isFinite(at));
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("a file that grows in any pieces gives every message, with torn lines read once they are whole", async () => {
  const wanted = ["один 🙂", "two", "三"];
  const bytes = Buffer.from(wanted.map((text) => line("user", text)).join("not json\r\n"));
  const property = fc.asyncProperty(fc.array(fc.nat(bytes.length)), async (cuts) => {
    writeFileSync(path, "");
    const read = new Set();
    let [written, next] = [0, 0];
    for (const cut of [...cuts.sort((a, b) => a - b), bytes.length]) {
      appendFileSync(path, bytes.subarray(written, cut));
      written = cut;
      for (const { event, turnStart } of await readFrom(next)) {
        read.add(event.text);
        next = turnStart;
      }
    }
    expect([...read]).toEqual(wanted);
    expect(next).toBe(bytes.lastIndexOf('{"type"'));
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test("a huge line is passed over, and reading goes on after it", async () => {
  writeFileSync(path, line("user", "before") + line("user", "x".repeat(20 << 20)) + line("user", "after"));
  expect((await readFrom(0)).map(({ event }) => event.text)).toEqual(["before", "after"]);
});

describe("a message that is only in the queue's log", () => {
  const queue = (operation, content?) => JSON.stringify({ type: "queue-operation", operation, content });
  const typed = queue("enqueue", "Do not touch the templates");
  const call = line("assistant", [{ type: "tool_use", id: "a", name: "Grep" }]);
  const result = line("user", [{ type: "tool_result", tool_use_id: "a" }]);
  const reply = line("assistant", said("Done."));
  test.each([
    ["is kept when it went to the model beside a tool's result", [call, typed, result, queue("remove"), reply], 2],
    ["is not when it was taken back", [call, typed, queue("popAll"), result, reply], 1],
    ["is not when it was removed with no call under way", [typed, queue("remove"), reply], 1],
    ["is not when the person spoke first", [call, typed, result, queue("remove"), line("user", "Stop"), reply], 2],
  ])("%s", (_, lines, count) => expect(messagesOn(...lines)).toHaveLength(count));
});

test("a long path's folder is cut, and ends in the path's hash", () => {
  const long = `/${"a".repeat(250)}`;
  const hash = [...long].reduce((sum, letter) => BigInt.asIntN(32, sum * 31n + BigInt(letter.charCodeAt(0))), 0n);
  expect(folderNameOf(long)).toBe(`-${"a".repeat(199)}-${(hash < 0 ? -hash : hash).toString(36)}`);
});
