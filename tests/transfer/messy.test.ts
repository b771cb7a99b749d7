import { afterAll, describe, expect, test } from "bun:test";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { DateReader } from "../../transfer/dates.ts";
import { IMPORT_LIMITS } from "../../transfer/limits.ts";
import { read, workFolder } from "./reading.ts";

const work = workFolder();
afterAll(work.remove);

const readText = (name, data, options) => read(work.save(name, data), options);

function encode(text, encoding) {
  const letters = new TextDecoder(encoding).decode(Uint8Array.from({ length: 256 }, (_, byte) => byte));
  return Uint8Array.from(text, (letter) => letters.indexOf(letter));
}

describe("encodings", () => {
  const REFUSAL = /not valid UTF-8 text.*--encoding.*windows-1250/;

  test.each([
    ["windows-1250", "Wdrożenie w piątek"],
    ["windows-1251", "Релиз переносим на пятницу"],
    ["windows-1252", "Meet at the café"],
    ["windows-1253", "Καλημέρα"],
    ["koi8-r", "Чай"],
  ])("%s is refused until --encoding names it, however much ASCII comes first", async (encoding, text) => {
    for (const before of ["", `${"plain ".repeat(40_000)}\n`]) {
      const path = work.save("a.txt", encode(before + text, encoding));
      await expect(read(path)).rejects.toThrow(REFUSAL);
      expect((await read(path, { encoding })).texts.at(-1)).toBe(text);
    }
  });

  test.each(["a.md", "a.csv", "a.jsonl", "CLAUDE.md"])("one bad byte is enough to refuse %s", async (name) => {
    const text = name.endsWith("jsonl") ? '{"content": "Релиз"}\n' : "content\nРелиз\n";
    await expect(readText(name, Buffer.concat([Buffer.from(text), Buffer.of(0xff)]))).rejects.toThrow(REFUSAL);
  });

  test("UTF-16 without its mark needs --encoding, though its bytes may be valid UTF-8", async () => {
    const data = Buffer.from("Meet at the gate\n", "utf16le");
    await expect(readText("a.txt", data)).rejects.toThrow("--encoding utf-16le");
    await expect(readText("a.txt", data, { format: "lines" })).rejects.toThrow(REFUSAL);
    expect((await readText("a.txt", data, { encoding: "utf-16le" })).texts).toEqual(["Meet at the gate"]);
    expect((await read(work.saveAll({ "a.md": data }))).errors).toMatchObject([
      { message: expect.stringMatching(REFUSAL) },
    ]);
  });

  test("--encoding must be known and must fit, and a file's own mark outranks it", async () => {
    await expect(readText("a.txt", "Tea", { encoding: "greekish" })).rejects.toThrow("no known encoding");
    await expect(readText("a.txt", Buffer.of(0x82), { encoding: "shift_jis" })).rejects.toThrow("not valid SHIFT_JIS");
    expect((await readText("a.txt", "\uFEFFЧай", { encoding: "windows-1252" })).texts).toEqual(["Чай"]);
  });
});

describe("tables", () => {
  test.each([
    ["semicolons and decimal commas", "content;importance;created_at\nTea, no sugar;0,8;21.03.2026\n"],
    ["tabs", "content\timportance\tcreated_at\nTea, no sugar\t0.8\t2026/3/21\n"],
    ["other names and case", ' Created At ,"TEXT",Importance\n"March 21, 2026", "Tea, no sugar" ,80%\n'],
    [
      "a title and empty rows",
      'Notes,,\nExported today\n\ncontent,importance,date\n,,\n"Tea, no sugar",.8,3/21/26\n\n',
    ],
    ["Excel's hint and day numbers", "sep=;\ncontent;importance;date;;\nTea, no sugar;0,8;46102;;\n"],
    ["a Russian header", "Текст;Важность;Дата\nTea, no sugar;0,8;21 марта 2026 г.\n"],
    ["a chat's code fence", "```csv\ncontent;importance;date\nTea, no sugar;0.8;2026-03-21\n```\n"],
    ["a repeated header", 'content,importance,date\ncontent,importance,date\n"Tea, no sugar",0.8,20260321\n'],
  ])("with %s read as clean ones", async (_, data) => {
    expect(await readText("a.csv", data)).toMatchObject({
      records: [{ content: "Tea, no sugar", importance: 0.8, created_at: "2026-03-21T00:00:00.000Z" }],
      errors: [],
    });
  });

  test("a bad row is reported by its line, and a stray quote costs no other row", async () => {
    const rows = [
      "content,importance",
      '"two\nlines",0.5',
      "a,high",
      '"stray,0.5',
      "b,0.5",
      '"c",0.5',
      "d, e,0.5",
      ",0.5",
      '"f',
    ];
    const { texts, errors } = await readText("a.csv", [...rows, "g,1"].join("\n"));
    expect(texts).toEqual(["two\nlines", "b", "c", "g"]);
    expect(errors.map(({ message }) => message)).toEqual([
      'line 4 has importance "high", which is not a number.',
      "line 5 opens a quote that is never closed.",
      'line 8 has 3 cells under a header of 2; put quotes around a cell that holds ",".',
      'line 9 has no text ("content").',
      "line 10 opens a quote that is never closed.",
    ]);
  });

  test("a table with no rows says that nothing was found", async () => {
    expect((await readText("a.csv", "content,date\n")).notices).toEqual([
      "Nothing to import was found in it, read as csv.",
    ]);
  });

  test("one column needs no header, but several do", async () => {
    expect((await readText("a.csv", 'Tea\n"Milk, cold"\n')).texts).toEqual(["Tea", "Milk, cold"]);
    expect((await readText("a.csv", "Content\nMilk, cold\n")).texts).toEqual(["Milk, cold"]);
    await expect(readText("a.csv", "Tea,0.5\nMilk,0.8\n")).rejects.toThrow("no header says which column");
  });

  test("a row is not taken for the header because one of its cells says note", async () => {
    await expect(readText("a.csv", "kind,project\nnote,shop\nrule,shop\n")).rejects.toThrow("no header says");
    await expect(readText("a.csv", "Tea,note,0.5\nMilk,note,0.8\n")).rejects.toThrow("no header says");
  });

  test("a line of plain text that says Text is no header", async () => {
    expect((await readText("a.txt", "Tea\nText\nMilk\n")).texts).toEqual(["Tea", "Text", "Milk"]);
  });

  test("unknown columns are named, and an Owner column moves nothing to another user", async () => {
    const { records, notices } = await readText("a.csv", "content,owner,colour\nPaint the gate,bob,blue\n");
    expect(records).toEqual([{ content: "Paint the gate" }]);
    expect(notices).toEqual(["These columns were left out: colour."]);
  });
});

describe("dates", () => {
  test.each([
    ["2026-05-08 13:56:00", "2026-05-08T13:56:00Z"],
    ["2026-05-08 13:56:00 UTC", "2026-05-08T13:56:00Z"],
    ["2026-05-08T16:56:00+0300", "2026-05-08T13:56:00Z"],
    ["08.05.2026 13:56", "2026-05-08T13:56:00Z"],
    ["5/28/2026, 1:56 PM", "2026-05-28T13:56:00Z"],
    ["28-05-26 12:05 am", "2026-05-28T00:05:00Z"],
    ["8 May 2026", "2026-05-08T00:00:00Z"],
    ["08-May-26", "2026-05-08T00:00:00Z"],
    ["Friday, May 8th, 2026 at 1:56 PM", "2026-05-08T13:56:00Z"],
    ["Fri, 08 May 2026 13:56:00 GMT", "2026-05-08T13:56:00Z"],
    ["8. Mai 2026", "2026-05-08T00:00:00Z"],
    [1778248560, "2026-05-08T13:56:00Z"],
    ["1778248560000", "2026-05-08T13:56:00Z"],
    ["46150,5", "2026-05-08T12:00:00Z"],
  ])("%p is %s", (spelt, time) => expect(new DateReader().read(spelt)).toBe(Date.parse(time)));

  test.each(["yesterday", "May 8", "31/02/2026", "13/13/2026", "2026", "10 days ago", "8 May 2026 or so", true])(
    "%p is no date",
    (spelt) => expect(new DateReader().read(spelt)).toBeNaN(),
  );

  test.each([
    ...["2026-05-08", "8 May 2026", "08.05.2026", 20260508, 46150].map((day) => [day, "2026-05-08T07:00Z"]),
    ...["2026-05-08 18:30", "May 8, 2026 6:30 PM", "2026/5/8 18:30"].map((time) => [time, "2026-05-09T01:30Z"]),
    ["2026-01-08 18:30", "2026-01-09T02:30Z"],
    ...["2026-05-08T18:30Z", "2026-05-08 18:30 UTC", "08.05.2026 20:30 +02:00", "8 May 2026 18:30 GMT", 1778265000].map(
      (time) => [time, "2026-05-08T18:30Z"],
    ),
  ])("in Los Angeles, %p is %s", (spelt, time) => {
    expect(new DateReader(undefined, "America/Los_Angeles").read(spelt)).toBe(Date.parse(time));
  });

  test("a person's own files are in their time zone, and other products' exports in UTC", async () => {
    const dateIn = async (name, data) =>
      (await readText(name, data, { timeZone: "Asia/Tokyo" })).memories[0].created_at;
    const [at, inTokyo] = ["2026-05-08 09:00:00", "2026-05-08T00:00:00.000Z"];
    expect(await dateIn("a.csv", `content,date\nTea,${at}`)).toBe(inTokyo);
    expect(await dateIn("a.json", `{"content": "Tea", "date": "${at}"}`)).toBe(inTokyo);
    expect(await dateIn("a.md", `---\ndate: ${at}\n---\nTea`)).toBe(inTokyo);
    const engram = { session_id: "s1", revision_count: 1, content: "Tea", created_at: at };
    expect(await dateIn("a.json", JSON.stringify([engram]))).toBe("2026-05-08T09:00:00.000Z");
  });

  test("day or month first comes from the file's other dates, else from the person", async () => {
    const first = async (data, options) => (await readText("a.csv", data, options)).memories[0].created_at.slice(0, 10);
    const table = "content,date\na,01/02/2026\n";
    expect(await first(`${table}b,25/02/2026`)).toBe("2026-02-01");
    expect(await first(`${table}b,02/25/2026`)).toBe("2026-01-02");
    const { preview } = await readText("a.csv", `${table}b,25/02/2026`);
    expect(preview.map(({ content }) => content)).toEqual(["a", "b"]);
    expect(await first(table, { dateOrder: "mdy" })).toBe("2026-01-02");
    expect((await readText("a.csv", table)).errors[0].message).toBe(
      'line 2 has created_at "01/02/2026", which may be day or month first; pass --date-order dmy or mdy.',
    );
  });
});

describe("JSON", () => {
  test.each([
    ["two objects on a line", '{"content":"a"}{"content":"b"}'],
    ["an array", '[\n  {\n    "content": "a"\n  },\n  {"content": "b",},\n]'],
    ["strings", '["a", "b"]'],
    ["a wrapper", '{"n": {"m": [{}]}, "memories": [{"Text": "a"},\n{"content": "b", "type": "tip"}], "next": null}'],
    ["indented objects in a row", '{\n  "content": "a"\n}\n{\n  "content": "b"\n}\n'],
    ["a code fence with Python's NaN", '```json\n[\n {"content": "a", "x": NaN},\n {"content": "b"}\n]\n```\n'],
    ["records with lists of their own", '{"content":"a","items":[{"text":"x"}]}\n{"content":"b","notes":[]}'],
    ["commas after lines", '{"content":"a"},\n{"content":"b"},\n'],
  ])("as %s is read", async (_, data) => {
    expect(await readText("data", data)).toMatchObject({ records: [{ content: "a" }, { content: "b" }], errors: [] });
  });

  test("a damaged line costs only itself, even the first", async () => {
    const lines = [
      '{"content":"cut',
      '{"content":"a"}',
      '{"tags":["x",',
      '{"content":"b"}',
      "oops",
      "7",
      '[{"content":',
      '{"content":"c"}',
      '{"content":"d"}',
    ];
    const { texts, errors } = await readText("a.jsonl", lines.join("\n"));
    expect(texts).toEqual(["a", "b", "c", "d"]);
    expect(errors.map(({ line }) => line)).toEqual([1, 3, 5, 6, 7]);
  });

  test("a cut-off array gives what it has and says that it is cut off", async () => {
    expect(await readText("a.json", '[\n {"content": "a"},\n {"content": "b')).toMatchObject({
      texts: ["a"],
      errors: [{ message: "line 3 is cut off: the file ends inside its JSON." }],
    });
  });

  test("text that only starts with a bracket is lines", async () => {
    expect((await readText("log", "[2026-05-08] Painted the gate\n")).texts).toEqual(["[2026-05-08] Painted the gate"]);
  });
});

describe("limits", () => {
  test("an overlong or overdeep record is refused by name, and the rest is read", async () => {
    const long = `{"content":"${"x".repeat(IMPORT_LIMITS.recordLength)}"}`;
    const deep = `{"content":"x","a":${"[".repeat(100_000)}${"]".repeat(100_000)}}`;
    const { texts, errors } = await readText("a.jsonl", [long, deep, '{"content":"a"}'].join("\n"));
    expect(texts).toEqual(["a"]);
    expect(errors.map(({ message }) => message)).toEqual([
      "line 1 is over the limit of 64 MB for one record.",
      "line 2 is nested deeper than the limit of 64 levels.",
    ]);
  });

  test("a gzip bomb is refused", async () => {
    const bomb = Buffer.concat(Array(100).fill(gzipSync("x".repeat(10_000_000))));
    await expect(readText("a.txt.gz", bomb)).rejects.toThrow("unpacks to more than the limit of 256 MB");
  });

  test("a zip's names are UTF-8 though it does not say so, and a changed byte fails only its own file", async () => {
    const zip = Buffer.from(zipSync({ "Чай.md": Buffer.from("Kept"), "b.md": Buffer.from("Lost") }, { level: 0 }));
    zip.writeUInt16LE(0, zip.indexOf("PK\x01\x02") + 8);
    zip.write("Last", zip.indexOf("Lost"));
    expect(await readText("a.zip", zip)).toMatchObject({ texts: ["Чай\n\nKept"], errors: [{ file: "b.md" }] });
  });

  test("a zip that declares too much is refused unread", async () => {
    const zip = Buffer.from(zipSync({ "a.md": Buffer.from("text") }));
    zip.writeUInt32LE(4e9, zip.indexOf("PK\x01\x02") + 24);
    await expect(readText("a.zip", zip)).rejects.toThrow("unpacks to more than the limit");
  });

  test.each([
    ["is empty", ""],
    ["not recognised", Buffer.from(Array.from({ length: 999 }, (_, index) => (index * index) % 251))],
    ["not recognised", "<!DOCTYPE html>\n<p>Sign in</p>"],
    ["Save it as CSV", zipSync({ "[Content_Types].xml": Buffer.from("<a/>") })],
    ["cut off or damaged", zipSync({ "a.md": Buffer.from("text") }).subarray(0, 60)],
    ["cut off or damaged", gzipSync("A note\nAnother").subarray(0, 20)],
  ])("a file that cannot be imported says that it %s", async (cause, data) => {
    await expect(readText("file", data)).rejects.toThrow(cause);
  });

  test("one unreadable file of a folder is reported, and the others are read", async () => {
    const folder = work.saveAll({ "a.md": "Kept", "b.md.gz": gzipSync("Lost").subarray(0, 14) });
    expect(await read(folder)).toMatchObject({ texts: ["a\n\nKept"], errors: [{ file: "b.md.gz" }] });
  });
});
