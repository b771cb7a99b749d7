import { parse, stringify, TomlError } from "smol-toml";
import { appendParagraph, cutParagraph, type Format, nested, type Path } from "./format.ts";

const HEADER = /^[ \t]*\[\[?([\w"'. \t-]+)\]\]?[ \t]*(?:#.*)?$/gm;
/** Comments before a header are about that table, not the one that they follow. */
const TRAILING_REMARKS = /(?<=\n)(?:[ \t]*(?:#.*)?\r?\n)*$/;

function drop(text: string, path: Path): string {
  const headers = [...text.matchAll(HEADER)];
  return headers.reduceRight((rest, header, at) => {
    const keys = (header[1] ?? "").split(".").map((key) => key.replace(/["'\s]/g, ""));
    if (!path.every((key, depth) => keys[depth] === key)) return rest;
    const table = text.slice(header.index, headers[at + 1]?.index).replace(TRAILING_REMARKS, "");
    return cutParagraph(rest, header.index, header.index + table.length);
  }, text);
}

/** TOML. It edits whole tables that have a header of their own. */
export const toml: Format = {
  parse(text) {
    try {
      return parse(text, { integersAsBigInt: "asNeeded" });
    } catch (error) {
      throw new Error(`it is not valid TOML${error instanceof TomlError ? ` (line ${error.line})` : ""}`);
    }
  },
  put: (text, path, value) => appendParagraph(drop(text, path), stringify(nested(path, value))),
  drop,
};
