import { dayOf } from "../../core/dates.ts";
import type { MemoryRecord } from "../../core/model/records.ts";
import type { Entry, Format, Input } from "../format.ts";
import { fieldsOf } from "../input/fields.ts";
import { TOO_LONG } from "../limits.ts";

const MARK = "<!-- memory-export 1 -->";
const FIELDS = /^<!-- memory (\{.*\}) -->\s*$/;

/** HTML and images in a text would be rendered, and fetched, by whatever shows the file. */
function escaped(text: string): string {
  return text.replace(/(?<!\\)(\\*)(<)/g, "$1$1\\$2").replace(/(?<=!)(\\*)(\[)/g, "$1$1\\$2");
}

function unescaped(text: string): string {
  return text.replace(/(?<!\\)\\+(?=<)|(?<=!)\\+(?=\[)/g, (slashes) => slashes.slice(0, slashes.length / 2));
}

/** Memories for reading. Each text is quoted, so none can pass for a heading, and its fields are in a comment. */
export async function* writeMarkdown(memories: AsyncIterable<MemoryRecord>, timeZone = "UTC"): AsyncGenerator<string> {
  yield `${MARK}\n\n# Memories\n`;
  for await (const {
    content,
    vectors: _vectors,
    history: _history,
    linked: _linked,
    stamps: _stamps,
    fingerprint: _fingerprint,
    ...fields
  } of memories) {
    const state = fields.state === "active" ? undefined : fields.state;
    const day = fields.created_at && dayOf(fields.created_at, timeZone);
    const facts = [fields.id, fields.owner, fields.kind, fields.project, day, state];
    const title = escaped(facts.filter((fact) => fact ?? false).join(" · ")).replace(/\s+/g, " ");
    const comment = JSON.stringify({ ...fields, user_id: undefined }, (_, value) => value ?? undefined);
    const quote = escaped(content).replace(/^|(?<=\n|\r(?!\n))/g, "> ");
    yield `\n## ${title}\n\n<!-- memory ${comment.replaceAll(">", "\\u003e")} -->\n\n${quote}\n`;
  }
}

function entryOf(line: number, comment: string, quoted: readonly string[]): Entry {
  try {
    return { line, raw: { ...fieldsOf(JSON.parse(comment)), content: unescaped(quoted.join("\n")) } };
  } catch {
    return { line, error: "has a comment that is not JSON" };
  }
}

/** What `writeMarkdown` wrote. */
export const markdownExport: Format = {
  name: "markdown-export",
  recognises: ({ start }): boolean => start.trimStart().startsWith(MARK),
  async *read(input: Input): AsyncGenerator<Entry> {
    let open: { line: number; comment: string; quoted: string[] } | undefined;
    for await (const { line, text } of input.lines()) {
      if (text === null) yield { line, error: TOO_LONG };
      else if (text.startsWith(">")) {
        open ??= { line, comment: "{}", quoted: [] };
        open.quoted.push(text.replace(/^> ?/, ""));
      } else if (text.trim()) {
        if (open) yield entryOf(open.line, open.comment, open.quoted);
        const comment = FIELDS.exec(text)?.[1];
        open = comment === undefined ? undefined : { line, comment, quoted: [] };
        if (!open && !/^(?:#|<!--)/.test(text)) yield { line, error: 'is outside any memory; start it with "> "' };
      }
    }
    if (open) yield entryOf(open.line, open.comment, open.quoted);
  },
};
