/** Quoting from a message: its prose on one line, without Markdown's marks, cut between sentences where it can be. */

/** No quotation needs more of a message than this. */
const READ_LENGTH = 8000;
const CODE_BLOCK = /^[ \t]*(```|~~~).*?(?:^[ \t]*\1[^\n]*|$(?![\r\n]))/gms;
/** The cheer that a model opens a report with, and its announcement of the summary. */
const FILLER =
  /^(?:(?:perfect|great|excellent|(?:all )?done|all set)[.!] )+|\b(?:here['’]s|here is|let me \w+) (?:a|the) (?:\w+ )?summary\b[^.:]{0,40}[.:] (?:summary[^.:]{0,20}: )?/gi;

export interface ProseLine {
  readonly text: string;
  readonly sort: "heading" | "item" | "plain";
}

/** The lines of a text that are prose. Code blocks, tables and rules are left out. */
export function proseOf(text: string): ProseLine[] {
  return text
    .replace(CODE_BLOCK, "")
    .split("\n")
    .flatMap((raw): ProseLine[] => {
      const line = raw.trim();
      if (!/\p{L}/u.test(line) || /^[|│┌├└]/.test(line) || /^`★/.test(line)) return [];
      const item = /^(?:[-*+•]|\d{1,2}[.)])\s+/.exec(line)?.[0];
      const isHeading =
        /^#{1,6}\s|^\*\*[^*]+\*\*:?$/.test(line.slice(item?.length)) ||
        /^[^.!?]{1,60}:$/.test(line.slice(item?.length));
      const plain = line
        .slice(item?.length)
        .replace(/^#{1,6}\s+|^>\s*|\*\*/g, "")
        .replace(/\s+/g, " ");
      return [{ text: plain, sort: isHeading && (!item || /^\d/.test(item)) ? "heading" : item ? "item" : "plain" }];
    });
}

export function sentencesIn(text: string): string[] {
  return proseOf(text.slice(0, READ_LENGTH)).flatMap((line) =>
    line.text.split(/(?<=[.!?…])\s+(?=\P{Ll})|(?<=[。！？])/u),
  );
}

export function quote(text: string, length: number): string {
  const lines = proseOf(text.slice(0, READ_LENGTH)).map(({ text }, at, all) =>
    /[.!?:;,…]$/.test(text) || at === all.length - 1 ? text : `${text}${all[at].sort === "heading" ? ":" : ";"}`,
  );
  return cutTo(lines.join(" ").replace(FILLER, "") || text.slice(0, READ_LENGTH).replace(/\s+/g, " ").trim(), length);
}

/** A cut is marked. */
export function cutTo(line: string, length: number): string {
  if (line.length <= length) return line;
  const head = line.slice(0, length);
  const sentence = Math.max(...[". ", "? ", "! ", "; "].map((end) => head.lastIndexOf(end))) + 1;
  const end = [sentence, head.lastIndexOf(" ")].find((at) => at > length * 0.6) ?? length;
  return `${head.slice(0, end).toWellFormed()} …`;
}
