import { parseDocument } from "yaml";

export interface MarkdownParts {
  /** Empty when there is no front matter. */
  readonly fields: Record<string, unknown>;
  /** With LF line ends. */
  readonly body: string;
  /** The line of the file on which the body starts. */
  readonly bodyLine: number;
}

const FRONT_MATTER = /^---[ \t]*\n((?:[^\n]*\n){0,1000}?)(?:---|\.\.\.)[ \t]*(?:\n|$)/;
const LONGEST_YAML = 65_536;

/** Agents often write `description: a: b`, which YAML refuses. Its plain `key: value` lines are still worth having. */
function plainFields(yaml: string): Record<string, unknown> {
  const pairs = yaml.matchAll(/^[ \t]*([\w-]+):[ \t]+(\S.*)$/gm);
  return Object.fromEntries([...pairs].map(([, key, value = ""]) => [key, value.trim()]));
}

function fieldsOf(yaml: string): Record<string, unknown> {
  try {
    const document = parseDocument(yaml, { logLevel: "silent" });
    const value = document.errors.length === 0 ? document.toJS() : undefined;
    if (value && typeof value === "object" && !Array.isArray(value)) return value;
  } catch {
    // Aliases that multiply, or that point nowhere.
  }
  return plainFields(yaml);
}

/** Splits a Markdown file into its YAML front matter and the rest. Prose between two rules stays in the body. */
export function splitFrontMatter(markdown: string): MarkdownParts {
  const text = markdown.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  const [block = "", yaml = ""] = FRONT_MATTER.exec(text.slice(0, LONGEST_YAML)) ?? [];
  const fields = yaml.trim() ? fieldsOf(yaml) : {};
  if (yaml.trim() && Object.keys(fields).length === 0) return { fields, body: text, bodyLine: 1 };
  return { fields, body: text.slice(block.length), bodyLine: block.split("\n").length };
}
