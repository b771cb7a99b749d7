import { readFileSync } from "node:fs";

/** The `tag: text` lines of one paragraph of a data file, in order. A tag may repeat. */
export type Block = readonly (readonly [tag: string, text: string])[];

/** Reads data/NAME.txt. Blank lines part blocks, `#` starts a comment line, and `\n` stands for a line break. */
export function readBlocks(name: string): Block[] {
  return readFileSync(new URL(`data/${name}.txt`, import.meta.url), "utf8")
    .split(/(?:\r?\n){2,}/)
    .map((paragraph) => paragraph.split(/\r?\n/).filter((line) => line && !line.startsWith("#")))
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.map((line) => parseLine(line, name)));
}

function parseLine(line: string, name: string): [string, string] {
  const [, tag, text] = /^([a-z-]+): (.+)$/.exec(line) ?? [];
  if (!tag || !text) throw new Error(`Cannot read ${name}.txt: "${line}" has no tag. Write it as "tag: text".`);
  return [tag, text.replaceAll("\\n", "\n")];
}

export function textsOf(block: Block, tag: string): string[] {
  return block.filter(([name]) => name === tag).map(([, text]) => text);
}

/** The lines whose tag is one of `tags`, typed as such. */
export function linesOf<Tag extends string>(block: Block, tags: readonly Tag[]): [Tag, string][] {
  return block.flatMap(([name, text]) => tags.filter((tag) => tag === name).map((tag): [Tag, string] => [tag, text]));
}
