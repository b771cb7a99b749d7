/** A paragraph or a top-level list item, with what belongs to it: nested items, code, and a list that it introduces. */
export interface Block {
  readonly line: number;
  /** Without its bullet. */
  readonly text: string;
  readonly isItem: boolean;
  /** The nearest heading above it. */
  readonly heading?: string;
}

export interface MarkdownLine {
  readonly line: number;
  readonly text: string;
  /** Inside a fenced block, or one of its fences. Nothing there is structure. */
  readonly code: boolean;
}

const FENCE = /^\s*(`{3,}|~{3,})/;
const HEADING = /^#{1,6}[ \t]+(.*)$/;
const ITEM = /^ ?(?:[-*+]|\d{1,3}[.)])[ \t]+/;
const RULE = /^\s*([-*_=])(?: ?\1){2,200}\s*$/;

export function* markdownLines(body: string, firstLine: number): Generator<MarkdownLine> {
  let fence: string | undefined;
  for (const [index, text] of body.split("\n").entries()) {
    const mark = FENCE.exec(text)?.[1];
    const opens = !fence && mark !== undefined && !text.slice(text.indexOf(mark) + mark.length).includes("`");
    yield { line: firstLine + index, text, code: opens || fence !== undefined };
    if (opens) fence = mark;
    else if (fence && mark?.startsWith(fence) && text.trim() === mark) fence = undefined;
  }
}

/** Cuts Markdown into pieces that each make sense alone. Headings, rules and comments are not among them. */
export function blocksOf(body: string, firstLine: number): Block[] {
  const blocks: { line: number; lines: string[]; isItem: boolean; heading?: string }[] = [];
  let open: (typeof blocks)[number] | undefined;
  let heading: string | undefined;
  let afterBlank = false;
  let inComment = false;
  for (const { line, text, code } of markdownLines(body, firstLine)) {
    inComment ||= !code && text.startsWith("<!--");
    if (inComment) {
      inComment = !text.includes("-->");
      continue;
    }
    if (!code && !text.trim()) {
      afterBlank = true;
      continue;
    }
    const title = code ? undefined : HEADING.exec(text)?.[1];
    if (title !== undefined || (!code && RULE.test(text))) {
      heading = title?.trim() ?? heading;
      open = undefined;
      continue;
    }
    const isItem = !code && ITEM.test(text);
    const introduced = open && !open.isItem && open.lines[0]?.trimEnd().endsWith(":");
    if (open && (isItem ? introduced : code || !afterBlank || /^\s/.test(text))) open.lines.push(text);
    else {
      open = { line, lines: [isItem ? text.replace(ITEM, "") : text], isItem, heading };
      blocks.push(open);
    }
    afterBlank = false;
  }
  return blocks.map(({ lines, ...block }) => ({ ...block, text: lines.join("\n").trim() })).filter(({ text }) => text);
}

/** A block's text under its heading, which often is what gives it a subject. */
export function headed({ heading, text }: Block): string {
  return heading ? `${heading.replace(/:$/, "")}: ${text}` : text;
}
