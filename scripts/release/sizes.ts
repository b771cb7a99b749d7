import type { EmbeddedFile } from "../bundle/embedded-files.ts";
import type { Executable } from "../bundle/executable.ts";
import { nameOf } from "../bundle/targets.ts";

/** An asset belongs to the first part that matches its name. */
const PARTS: Record<string, RegExp> = {
  "Embedder: vectors of 180,000 word pieces": /^embedder\/words/,
  "Embedder: layers and tokenizer": /^embedder\//,
  Reranker: /^reranker\//,
  "PGlite, pgvector and an empty database": /^(?:pg|vector)/,
  "ONNX Runtime, WASM (compressed)": /^onnxruntime\./,
};

/** A Markdown table of what takes the space, in MB. */
export function sizeTable(executables: readonly Executable[]): string {
  const columns = executables.map(breakdown);
  const rows = [
    ["MB", ...executables.map(({ target }) => nameOf(target))],
    ["---", ...executables.map(() => "--:")],
    ...Object.keys(columns[0]).map((part) => [part, ...columns.map((sizes) => (sizes[part] / 1e6).toFixed(0))]),
  ];
  return rows.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function breakdown({ path, assets, native }: Executable): Record<string, number> {
  const stored = (files: EmbeddedFile[]): number => files.reduce((sum, file) => sum + Bun.file(file.path).size, 0);
  const partOf = ({ name }: EmbeddedFile): string | undefined =>
    Object.keys(PARTS).find((part) => PARTS[part].test(name));
  const sizes = {
    ...Object.fromEntries(
      Object.keys(PARTS).map((part) => [part, stored(assets.filter((file) => partOf(file) === part))]),
    ),
    "ONNX Runtime, native (compressed)": stored(native),
  };
  const total = Bun.file(path).size;
  const rest = Object.values(sizes).reduce((left, size) => left - size, total);
  return { ...sizes, "Bun (trimmed), and our code with its libraries and bytecode": rest, Total: total };
}
