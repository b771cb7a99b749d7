import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { changedLines } from "../../clients/setup/diff.ts";
import { edit, prune } from "../../clients/setup/formats/checked-edit.ts";
import { json } from "../../clients/setup/formats/json.ts";
import { toml } from "../../clients/setup/formats/toml.ts";
import { yaml } from "../../clients/setup/formats/yaml.ts";
import { commandLine } from "../../platform/shell.ts";

const entry = { command: "/opt/my apps/memory", args: ["mcp"], env: { MEMORY_HOME: "C:\\Users\\Дана" } };
const seeded = { seed: 1, numRuns: 300 };

describe("JSON", () => {
  const path = ["mcpServers", "memory"];

  test.each([
    '{\n\t// mine\n\t"mcpServers": {\n\t\t"a": {"command": "x"} // last\n\t}\n}',
    '{\r\n    "theme": "dark", /* a, b */\r\n    "mcpServers": {"a": [1,2],},\r\n}\r\n',
    '{"theme":"dark"}',
    '// header\n{\n  "a": 1,\n  // "b": 2,\n}\n',
    "{\n  // nothing yet\n}\n",
    "{}",
  ])("an entry goes into %j and out again, byte for byte", (text) => {
    const added = edit(json, text, path, entry);
    expect(json.parse(added).mcpServers.memory).toEqual(entry);
    expect(prune(json, added, path)).toBe(text);
  });

  test("any strict JSON stays strict, and comes back the same", () => {
    const settings = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 }));
    const property = fc.property(settings, fc.constantFrom(0, 2, 4, "\t"), (value, indent) => {
      fc.pre(!JSON.stringify(value).includes("__proto__"));
      const text = JSON.stringify(value, null, indent);
      const added = edit(json, text, path, entry);
      expect(JSON.parse(added)).toEqual({ ...JSON.parse(text), mcpServers: { memory: entry } });
      expect(prune(json, added, path)).toBe(text);
    });
    fc.assert(property, seeded);
  });

  test("an entry is taken from between others, and the comments around it stay", () => {
    const text = '{"mcpServers": {\n  "a": 1, // first\n  "memory": {}, "b": 2 // last\n}}';
    expect(prune(json, text, path)).toBe('{"mcpServers": {\n  "a": 1, // first\n   "b": 2 // last\n}}');
  });

  test("a fault is named with its line", () => {
    expect(() => edit(json, '{\n"a": 1\n"b": 2}', path, entry)).toThrow("line 3");
    expect(() => edit(json, "[]", path, entry)).toThrow("table of settings");
  });
});

describe("TOML", () => {
  const path = ["mcp_servers", "memory"];

  test("a table is changed and removed among others, and their comments stay", () => {
    const head = '# mine\nmodel = "o"  # why\n';
    const tail = '\n# about docs\n[mcp_servers.docs]\ncommand = "d"\n';
    const text = edit(toml, head, path, entry) + tail;
    expect(toml.parse(edit(toml, text, path, { command: "/new" })).mcp_servers.memory).toEqual({ command: "/new" });
    expect(prune(toml, text, path)).toBe(head + tail);
  });

  test("servers in an inline table are refused, not broken", () => {
    expect(() => edit(toml, 'mcp_servers = { a = { command = "x" } }\n', path, entry)).toThrow("edited safely");
  });
});

describe("YAML", () => {
  test.each([
    ["name: a # mine\nmodels:\n    - x\n", 0],
    ["mcpServers:\n- name: a # mine\n  args: [ 1,2 ]\n\n# rules\nrules: []\n", 1],
    ["name: a\r\nmcpServers:\r\n    - name: a\r\n      args:\r\n        - b\r\n", 1],
  ])("an item goes into %j and out again, byte for byte", (text, index) => {
    const added = edit(yaml, text, ["mcpServers", index], entry);
    expect(yaml.parse(added).mcpServers[index]).toEqual(entry);
    expect(prune(yaml, added, ["mcpServers", index])).toBe(text);
  });

  test.each(["mcpServers: []\nname: a\n", "mcpServers:\nname: a\n"])("the empty list in %j is filled", (text) => {
    expect(yaml.parse(edit(yaml, text, ["mcpServers", 0], entry))).toEqual({ mcpServers: [entry], name: "a" });
  });
});

test("a diff shows what changed and nothing else", () => {
  const before = '{\n  "token": "t",\n  "path": "old"\n}';
  expect(changedLines(before, before.replace('"old"', '"new",\n  "b": 1'))).toEqual([
    '-   "path": "old"',
    '+   "path": "new",',
    '+   "b": 1',
  ]);
});

test("a diff of a minified file is short, and shows no token", () => {
  const before = JSON.stringify({ history: "x".repeat(5000), mcpServers: { a: { token: `ghp_${"a1B2".repeat(9)}` } } });
  const diff = changedLines(before, edit(json, before, ["mcpServers", "memory"], entry)).join("\n");
  expect([diff.length < 400, diff.includes("a1B2"), diff.includes('"memory"')]).toEqual([true, false, true]);
});

test("a hook's command line hands every word and variable to the program as it is", () => {
  const text = fc.string({ unit: fc.constantFrom(..."a '\"$`\\;&\n*~é(=") });
  const property = fc.property(text, text, (word, value) => {
    const line = commandLine(["sh", "-c", 'printf "%s|%s" "$1" "$VALUE"', "-", word], { VALUE: value }, "sh");
    expect(Bun.spawnSync(["sh", "-c", line]).stdout.toString()).toBe(`${word}|${value}`);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});
