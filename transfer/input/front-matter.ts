import { parseDocument } from "yaml";
import { type Fields, isFields } from "./fields.ts";

export interface MarkdownParts {
  /** Empty when there is no front matter. */
  readonly fields: Fields;
  /** Each field with its name, as it was typed. */
  readonly typed: ReadonlyMap<string, string>;
  /** With LF line ends. */
  readonly body: string;
  /** The line of the file on which the body starts. */
  readonly bodyLine: number;
}

const FRONT_MATTER = /^\s*?^---[ \t]*\n((?:[^\n]*\n){0,1000}?)(?:---|\.\.\.)[ \t]*(?:\n|$)/my;
const LONGEST_YAML = 65_536;
const KEY = /^["']?([^\s:#"'-][^:"'\n]{0,100})["']?:(?=\s|$)/;

function parsed(yaml: string): Fields | undefined {
  try {
    const document = parseDocument(yaml, { logLevel: "silent" });
    const value = document.errors.length === 0 ? document.toJS() : undefined;
    return isFields(value) ? value : undefined;
  } catch {
    // Aliases that multiply, or that point nowhere.
    return undefined;
  }
}

function typedFields(yaml: string): Map<string, string> {
  const typed = new Map<string, string>();
  let key: string | undefined;
  for (const line of yaml.split("\n")) {
    const next = KEY.exec(line)?.[1].trim();
    key = next ?? key;
    if (key !== undefined && line.trim()) typed.set(key, next ? line : `${typed.get(key)}\n${line}`);
  }
  return typed;
}

/** People and agents write `description: a: b` and `globs: *.ts`, which YAML refuses. Such a value is taken as typed. */
function plainValue(key: string, typed: string): unknown {
  const value = parsed(typed)?.[key];
  if (value !== undefined) return value;
  const text = typed.replace(KEY, "").trim();
  return text.startsWith("- ") ? text.split("\n").map((item) => item.replace(/^\s*- /, "").trim()) : text;
}

/** The block of front matter that a text starts with. Prose between two rules is none. */
function blockAtStart(text: string): (Pick<MarkdownParts, "fields" | "typed"> & { length: number }) | undefined {
  FRONT_MATTER.lastIndex = 0;
  const [block, yaml = ""] = FRONT_MATTER.exec(text.slice(0, LONGEST_YAML)) ?? [];
  if (block === undefined) return undefined;
  const typed = typedFields(yaml);
  const fields = parsed(yaml) ?? Object.fromEntries([...typed].map(([key, text]) => [key, plainValue(key, text)]));
  return yaml.trim() && Object.keys(fields).length === 0 ? undefined : { fields, typed, length: block.length };
}

/**
 * Splits a Markdown file into its YAML front matter and the rest. A tool that adopts a note may put a block of its own
 * above the note's, so a second block is read too, and wins.
 */
export function splitFrontMatter(markdown: string, { blocks = 2 } = {}): MarkdownParts {
  const text = markdown.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  const first = blockAtStart(text);
  const next = first && blocks > 1 ? blockAtStart(text.slice(first.length)) : undefined;
  // "Warning: do not deploy" between two rules is prose.
  const second = next && Object.keys(next.fields).some((key) => /^[a-z][\w-]*$/.test(key)) ? next : undefined;
  const length = (first?.length ?? 0) + (second?.length ?? 0);
  return {
    fields: { ...first?.fields, ...second?.fields },
    typed: new Map([...(first?.typed ?? []), ...(second?.typed ?? [])]),
    body: text.slice(length),
    bodyLine: text.slice(0, length).split("\n").length,
  };
}
