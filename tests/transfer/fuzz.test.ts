import { afterAll, expect, test } from "bun:test";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { parse as parseCsv } from "csv-parse/sync";
import fc from "fast-check";
import { zipSync } from "fflate";
import { MemoryError } from "../../core/errors.ts";
import { readLines } from "../../platform/lines.ts";
import { DateReader } from "../../transfer/dates.ts";
import { writeCsv } from "../../transfer/formats/csv.ts";
import { writeMarkdown } from "../../transfer/formats/markdown-export.ts";
import { readRows } from "../../transfer/input/csv-rows.ts";
import { splitFrontMatter } from "../../transfer/input/front-matter.ts";
import { readJson } from "../../transfer/input/json-items.ts";
import { outlineOf } from "../../transfer/input/markdown-blocks.ts";
import { scrubLines } from "../../transfer/scrub-lines.ts";
import { fixture, read, workFolder } from "./reading.ts";

const work = workFolder();
afterAll(work.remove);

const holds = (property, numRuns = 200) => fc.assert(property, { seed: 9, numRuns });
const pieces = (...parts) => fc.string({ unit: fc.constantFrom(...parts), size: "medium" });
const cuts = fc.array(fc.nat(), { maxLength: 8 });
const written = async (chunks) => (await Array.fromAsync(chunks)).join("");

function cutUp(text, places) {
  const ends = [...places.map((place) => place % (text.length + 1)).sort((a, b) => a - b), text.length];
  return ends.map((end, index) => text.slice(ends[index - 1] ?? 0, end));
}

test("lines do not depend on where chunks end", () =>
  holds(
    fc.asyncProperty(pieces("a", "b", "\n", "\r", "\r\n"), cuts, async (text, places) => {
      const lines = text.split(/\r\n?|\n/);
      if (lines.at(-1) === "") lines.pop();
      expect(await Array.fromAsync(readLines(cutUp(text, places), 3))).toEqual(
        lines.map((line, index) => ({ line: index + 1, text: line.length > 3 ? null : line })),
      );
    }),
  ));

test("the JSON scanner finds what JSON.parse does, in any layout and chunking", () => {
  const record = fc.record({
    content: pieces('"', "\\", "{", "]", ",", "\n", "é", " "),
    extra: fc.jsonValue({ maxDepth: 3 }),
  });
  const layouts = [
    (records) => records.map((record) => JSON.stringify(record)).join("\n"),
    (records, indent) => records.map((record) => JSON.stringify(record, null, indent)).join("\n"),
    (records, indent) => JSON.stringify(records, null, indent),
    (records, indent) => JSON.stringify({ before: [{}], memories: records, after: "]" }, null, indent),
  ];
  return holds(
    fc.asyncProperty(
      fc.array(record),
      fc.constantFrom(...layouts),
      fc.nat(2),
      cuts,
      async (records, layout, indent, places) => {
        const text = layout(records, indent);
        const events = await Array.fromAsync(readJson(cutUp(text, places), text));
        expect(events.filter((event) => "error" in event)).toEqual([]);
        expect(events.filter((event) => "value" in event).map(({ value }) => value)).toEqual(
          JSON.parse(JSON.stringify(records)),
        );
      },
    ),
  );
});

test("CSV rows are those that csv-parse finds in any well-formed table", () => {
  const cell = fc.tuple(pieces("a", " ", ",", ";", '"', "\n"), fc.boolean());
  const spelt = ([text, quote]) => (quote || /[,"\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  return holds(
    fc.asyncProperty(fc.array(fc.tuple(cell, cell, cell)), async (rows) => {
      const text = rows.map((row) => `${row.map(spelt).join(",")}\n`).join("");
      const found = await Array.fromAsync(readRows(readLines([text]), ","));
      expect(found.map(({ cells }) => cells)).toEqual(parseCsv(text));
    }),
  );
});

const hostile = pieces(..."=+-@'\",;\t\n\\<>![]# aя😀", "<!-- memory {} -->", "```").filter(
  (text) => text.trim() === text && text,
);

test("CSV and Markdown exports import as they were", () =>
  holds(
    fc.asyncProperty(
      fc.array(fc.record({ content: hostile, project: hostile }), { minLength: 1 }),
      async (memories) => {
        for (const write of [writeCsv, writeMarkdown]) {
          expect((await read(work.save("export", await written(write(memories))))).records).toEqual(memories);
        }
      },
    ),
    60,
  ));

test("no exported cell is a formula, and no exported text is HTML or an image", () =>
  holds(
    fc.asyncProperty(hostile, async (text) => {
      const memories = [{ content: text, project: text, context_paths: [text] }];
      for (const cell of parseCsv(await written(writeCsv(memories)), { bom: true }).flat())
        expect(cell).not.toMatch(/^[=+\-@\t\r]/);
      const html = Bun.markdown.html(
        await written(writeMarkdown([{ content: `${text}<script>![a](b)`, project: "<b>" }])),
      );
      expect(html).not.toMatch(/<script|<img|<b>/);
    }),
  ));

test("Markdown blocks and front matter lose no word", () =>
  holds(
    fc.asyncProperty(
      pieces("word", "\n", "\n\n", "- ", "  ", "```", "---\n", ":", "1. ", "[", "*", "# ", "> "),
      async (shape) => {
        let count = 0;
        const text = shape.replaceAll("word", () => `w${count++}w`);
        const { blocks, bareHeadings } = await outlineOf(text, 0);
        const wordsIn = (texts) => texts.join(" ").match(/w\d+w/g) ?? [];
        const inBlocks = wordsIn(blocks.map((block) => block.text));
        const inHeadings = wordsIn([
          ...blocks.flatMap(({ headings }) => headings),
          ...bareHeadings.map((at) => text.split("\n")[at]),
        ]);
        expect([...inBlocks, ...new Set(inHeadings)].sort()).toEqual(wordsIn([text]).sort());
        const { body, bodyLine } = splitFrontMatter(text);
        expect(
          text
            .split("\n")
            .slice(bodyLine - 1)
            .join("\n"),
        ).toBe(body);
      },
    ),
  ));

test("a long Markdown text has the blocks of its parts, wherever the parser's windows end", () => {
  const parts = ["# H\n\n- a\n  - b\n- c", "# H\nRun:\n```\n- x\n\n# y\n```", `# H\n${"A long line\n".repeat(500)}`];
  const textsOf = async (text) => (await outlineOf(text, 1)).blocks.map(({ text }) => text);
  return holds(
    fc.asyncProperty(fc.array(fc.constantFrom(...parts), { maxLength: 40, size: "max" }), async (chosen) => {
      expect(await textsOf(chosen.join("\n\n"))).toEqual((await Promise.all(chosen.map(textsOf))).flat());
    }),
    10,
  );
});

test("scrubbed lines keep their numbers and no private text", () => {
  const part = fc.constantFrom(
    "plain",
    "",
    "<private>\nhidden\n\nhidden\n</private>",
    "kept <private>hidden</private> too",
  );
  return holds(
    fc.property(fc.array(part), (parts) => {
      const lines = parts
        .join("\n")
        .split("\n")
        .map((text, line) => ({ line, text }));
      const numbersOf = (some) => some.filter(({ text }) => /^(?:plain|kept)/.test(text)).map(({ line }) => line);
      const scrubbed = scrubLines(lines);
      expect(JSON.stringify(scrubbed)).not.toContain("hidden");
      expect(numbersOf(scrubbed)).toEqual(numbersOf(lines));
    }),
  );
});

test("any spelling of a date is read as that date", () =>
  holds(
    fc.property(
      fc.integer({ min: 0, max: 30_000 }),
      fc.constantFrom("en-GB", "de", "ru", "fr", "sv", "ja"),
      (days, locale) => {
        const date = new Date(days * 86_400_000);
        expect(new DateReader("dmy").read(date.toLocaleDateString(locale, { timeZone: "UTC" }))).toBe(date.getTime());
        expect(new DateReader().read(date.toLocaleDateString("en-US", { timeZone: "UTC", dateStyle: "long" }))).toBe(
          date.getTime(),
        );
      },
    ),
  ));

const samples = [
  ...readdirSync(fixture(""), { withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ name }) => name),
  ...["yourmemory/listing.json", "skillmem/feedback/no-force-push.md"],
].map((name) => [name.replace("instructions", "CLAUDE"), readFileSync(fixture(name))]);
samples.push(["a.zip", Buffer.from(zipSync(Object.fromEntries(samples.slice(0, 2))))]);
samples.push(["a.db", gunzipSync(readFileSync(fixture("yourmemory/memories.db.gz")))]);

/** A damaged file may give anything but a crash. */
async function survives(path) {
  const outcome = await read(path).catch((error) => error);
  if (outcome instanceof Error) expect(outcome).toBeInstanceOf(MemoryError);
  else
    for (const { message } of outcome.errors) expect(message).not.toMatch(/undefined|is not a function|out of range/);
}

test.each(samples)("damage to %s gives records or a clear refusal", (name, data) => {
  const path = work.save(name, "");
  const edit = fc.tuple(
    fc.nat(),
    fc.nat(12),
    fc.oneof(
      fc.uint8Array({ maxLength: 4 }),
      pieces(...'"{}[],:\n\\-').map((text) => Buffer.from(text)),
    ),
  );
  return holds(
    fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 3 }), (edits) => {
      const splice = (bytes, [place, length, added]) =>
        Buffer.concat([bytes.subarray(0, place % data.length), added, bytes.subarray((place % data.length) + length)]);
      writeFileSync(path, edits.reduce(splice, data));
      return survives(path);
    }),
    30,
  );
});

test.each(samples.filter(([name]) => /\.jsonl?$/.test(name)))("any value anywhere in %s is survived", (name, data) => {
  const path = work.save(name, "");
  const values = name.endsWith("l") ? data.toString().trim().split("\n").map(JSON.parse) : JSON.parse(data);
  const odd = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom({ toString: 1 }, [null], 1e300, "__proto__"));
  return holds(
    fc.asyncProperty(fc.integer({ min: 3, max: 40 }), odd, (step, value) => {
      let count = 0;
      writeFileSync(
        path,
        JSON.stringify(values, (_, old) => (++count % step === 0 ? "ODD" : old)).replaceAll('"ODD"', () =>
          JSON.stringify(value),
        ),
      );
      return survives(path);
    }),
    30,
  );
});

test("damage inside a DuckDB block that still matches its checksum gives records or a clear refusal", () => {
  const store = gunzipSync(readFileSync(fixture("yourmemory/memories.duckdb.gz")));
  const path = work.save("a.duckdb", "");
  const marks = ["billing service", "last_accessed_at", "build-bot"].flatMap((mark) => [
    store.indexOf(mark),
    store.lastIndexOf(mark),
  ]);
  const mixed = (bytes, at) => BigInt.asUintN(64, bytes.readBigUInt64LE(at - (at % 8)) * 0xbf58476d1ce4e5b9n);
  return holds(
    fc.asyncProperty(
      fc.constantFrom(...marks),
      fc.integer({ min: -100, max: 700 }),
      fc.nat(255),
      (mark, offset, byte) => {
        const [bytes, at] = [Buffer.from(store), mark + offset];
        bytes[at] = byte;
        const block = at - ((at - 12_288) % 262_144);
        bytes.writeBigUInt64LE(bytes.readBigUInt64LE(block) ^ mixed(store, at) ^ mixed(bytes, at), block);
        writeFileSync(path, bytes);
        return survives(path);
      },
    ),
    25,
  );
});
