/** Values whose name stands on a line above: a table's column, or a YAML section of secrets. */
import type { Finding } from "../finding.ts";
import { judge } from "../judge.ts";
import { CUE, type Role, roleOf } from "../names.ts";
import { readAt } from "../scan.ts";
import { literalAt, valueAt } from "../value.ts";

interface Line {
  readonly line: string;
  readonly start: number;
}

const LONGEST_HEADER = 400;
const HEADING = /^[\s"'*`]*[\wÀ-\uffff][\wÀ-\uffff .#/()-]{0,30}[\s"'*`]*$|^\s*$/;

export function findInTables(text: string): Finding[] {
  if (text.search(CUE) < 0) return [];
  const lines = Array.from(text.matchAll(/[^\n]*\n?/g), ({ 0: line, index }) => ({
    line: line.trimEnd(),
    start: index,
  }));
  return [...inColumns(text, lines), ...inSections(text, lines), ...inInserts(text)];
}

interface Header {
  readonly separator: string;
  readonly roles: readonly (Role | undefined)[];
}

function headerOf(line: string): Header | undefined {
  const separator = line.length < LONGEST_HEADER && /[|\t;,]/.exec(line)?.[0];
  if (!separator || line.endsWith(",") || line.search(CUE) < 0) return undefined;
  const cells = line.split(separator);
  if (!cells.every((cell) => HEADING.test(cell) && cell.trim().split(" ").length <= 3)) return undefined;
  const roles = cells.map(roleOf);
  return roles.some(Boolean) ? { separator, roles } : undefined;
}

/** Markdown, CSV and TSV. */
function* inColumns(text: string, lines: readonly Line[]): Generator<Finding> {
  let header: Header | undefined;
  let previous = "";
  for (const { line, start } of lines) {
    const cells = header ? line.split(header.separator) : [];
    const isRow = /^\s*\|/.test(previous) && /^\s*\|/.test(line);
    previous = line;
    if (cells.length !== header?.roles.length) {
      if (!isRow && !/^[-+| ]+$/.test(line)) header = headerOf(line);
      continue;
    }
    let at = start;
    for (const [column, cell] of cells.entries()) {
      const role = header.roles[column];
      const content = role && /^([\s"'`]{0,80})(\S*[^\s"'`])[\s"'`]{0,80}$/.exec(cell.slice(0, 400));
      if (content) {
        const from = at + content[1].length;
        const value = literalAt(content[2], from);
        const finding = judge(text, value, role, "linked");
        if (finding) yield finding;
      }
      at += cell.length + 1;
    }
  }
}

const INSERT = /\(([\w\s,"`]{1,400})\)\s{0,40}VALUES\s{0,40}(?=\()/gi;
const ROW = /(?:,\s{0,40})?\((?:'[^'\n]{0,256}'|\(\)|[^'()]){1,400}\)/y;

/** The rows of an SQL `INSERT`. */
function* inInserts(text: string): Generator<Finding> {
  let at = 0;
  for (const { 0: lead, 1: columns, index } of text.matchAll(INSERT)) {
    const roles = columns.split(",").map(roleOf);
    if (index < at || !roles.some(Boolean)) continue;
    at = index + lead.length;
    for (let row = readAt(ROW, text, at); row; at += row.length, row = readAt(ROW, text, at)) {
      for (const [column, cell] of [...row.matchAll(/'[^']*'|\w+\(\)|[^\s,()']+/g)].entries()) {
        const role = cell[0].startsWith("'") && roles[column];
        const finding = role && judge(text, valueAt(text, at + cell.index), role, "literal");
        if (finding) yield finding;
      }
    }
  }
}

const SECTION = /^( {0,40})([\w-]{1,60}):$/;
const ENTRY = /^ {1,80}(?:- |([\w.-]{1,80}): )(?=\S+$)/;

/** The entries under `passwords:`, and the data of a Kubernetes Secret. */
function* inSections(text: string, lines: readonly Line[]): Generator<Finding> {
  let section: { indent: number; isData: boolean } | undefined;
  let isSecretResource = text.includes("kind: Secret");
  for (const { line, start } of lines) {
    if (/^ {0,40}kind: /.test(line)) isSecretResource = line.endsWith(": Secret");
    if (section && line.search(/\S/) <= section.indent) section = undefined;
    const entry = section && ENTRY.exec(line);
    const finding =
      entry && judge(text, valueAt(text, start + entry[0].length), "password", section?.isData ? "literal" : "linked");
    if (finding) yield finding;
    const [, indent, name] = (!section && SECTION.exec(line)) || [];
    if (!name) continue;
    const isData = isSecretResource && (name === "data" || name === "stringData");
    if (isData || /(?:passwords|secrets|tokens|api_?keys)$/i.test(name)) section = { indent: indent.length, isData };
  }
}
