import { agentFileAt } from "../agent-files.ts";
import { type Entry, type Format, type Input, leftOut, textOf } from "../format.ts";
import type { Fields } from "../input/fields.ts";
import { headed, INCLUDES, outlineOf } from "../input/markdown-blocks.ts";
import { bareHeadingNotices, fromMarkdown, type MarkdownDocument } from "../markdown-document.ts";
import { scopeOf } from "../scope.ts";

/** The front matter that names a rule's files: in Cursor and Windsurf, Claude Code and Cline, Copilot, and Kiro. */
const GLOB_FIELDS = ["globs", "paths", "applyTo", "fileMatchPattern"];
/** One glob of a list with commas. The comma in `*.{ts,tsx}` separates none. */
const GLOB = /(?:\{[^{}]*\}|[^,\n])+/g;
const EVERYTHING = /^\*\*(?:\/\*)?$/;
const CURSOR_FRONT_MATTER = /^\s*---[ \t]*\n(?:.*\n){0,20}?(?:globs|alwaysApply):/;

function appliesAlways({ alwaysApply, trigger, inclusion }: Fields): boolean {
  return alwaysApply === true || trigger === "always_on" || inclusion === "always";
}

/** The globs that limit a file's rules. A client passes over them where the rules always apply. */
function globsOf(fields: Fields): string[] {
  if (appliesAlways(fields)) return [];
  const globs = GLOB_FIELDS.flatMap((name) => fields[name])
    // Brackets and quotes are still there when a list was not valid YAML.
    .flatMap(
      (list) =>
        textOf(list)
          ?.replace(/^\[([^[\]]*)\]$/, "$1")
          .match(GLOB) ?? [],
    )
    .map((glob) =>
      glob
        .trim()
        .replace(/^["']|["']$/g, "")
        .replace(/^\.?\//, ""),
    )
    .filter(Boolean);
  return globs.some((glob) => EVERYTHING.test(glob)) && !globs.some(isNegated) ? [] : globs;
}

function isNegated(glob: string): boolean {
  return glob.startsWith("!");
}

/** A nested file's glob, from the project's root. One without a slash matches at any depth. */
function fromRoot(glob: string, folder: string): string {
  if (isNegated(glob)) return `!${fromRoot(glob.replace(/^!+/, ""), folder)}`;
  return glob.startsWith(folder) ? glob : `${folder}${glob.includes("/") ? "" : "**/"}${glob}`;
}

async function* rulesOf(input: Input, document: MarkdownDocument): AsyncGenerator<Entry> {
  const { fields, body, bodyLine } = document;
  const { project, folder, entries } = scopeOf(input);
  const globs = globsOf(fields);
  const paths = globs.length > 0 ? globs.map((glob) => fromRoot(glob, folder)) : [folder].filter(Boolean);
  // With no globs, the description is all that says when the rules apply.
  const condition = globs.length > 0 || appliesAlways(fields) ? undefined : textOf(fields.description);
  const { blocks, bareHeadings } = await outlineOf(body, bodyLine);
  if (blocks.length > 0) yield* entries;
  for (const { line, text, headings } of blocks) {
    if (INCLUDES.test(text)) {
      yield leftOut("included files, which can be imported on their own", text);
      continue;
    }
    const above = [condition ?? [], headings.filter((heading) => !agentFileAt(heading))].flat();
    const context_paths = paths.length > 0 ? paths : undefined;
    yield { line, raw: { kind: "rule", content: headed(above, text), project, context_paths } };
  }
  yield* bareHeadingNotices(input, document, bareHeadings);
}

/**
 * CLAUDE.md, AGENTS.md, the files of `.cursor/rules` and the like: each item or paragraph is a rule, which binds once
 * a person has approved it.
 */
export const instructions: Format = {
  name: "instructions",
  recognises: ({ address, start }): boolean =>
    start !== "" &&
    (agentFileAt(address)?.holds === "rules" || (/\.mdc$/i.test(address) && CURSOR_FRONT_MATTER.test(start))),
  read: (input) => fromMarkdown(input, (document) => rulesOf(input, document)),
};
