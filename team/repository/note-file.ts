/**
 * A note for colleagues, as a file in the repository. Only the text is needed, so one can be written by hand:
 *
 *     ---
 *     kind: rule
 *     paths:
 *       - src/billing/**
 *     ---
 *
 *     Amounts are whole cents, never floats.
 */
import { stringify } from "yaml";
import * as z from "zod";
import { MemoryError } from "../../core/errors.ts";
import { sha256 } from "../../core/hashes.ts";
import { content, label, paths, unit } from "../../core/model/schemas.ts";
import { validate } from "../../core/validation.ts";
import { decodeText } from "../../transfer/input/decode.ts";
import { splitFrontMatter } from "../../transfer/input/front-matter.ts";
import { bufferSource } from "../../transfer/input/source.ts";

const note = z.object({
  text: content,
  kind: z.preprocess((kind) => String(kind ?? "note").toLowerCase(), z.enum(["note", "rule"])),
  paths: z.preprocess((given) => [given ?? []].flat(), paths),
  importance: unit.nullish(),
  date: z.iso.date().optional().catch(undefined),
  /** The uid of the memory that it was written from. */
  id: label.optional().catch(undefined),
});

export type Note = z.output<typeof note>;

export function writeNote({ text, paths, ...fields }: Note): string {
  return `---\n${stringify({ ...fields, paths: paths.length > 0 ? paths : undefined })}---\n\n${text}\n`;
}

/** Throws what is wrong with the file. */
export async function readNote(bytes: Uint8Array): Promise<Note> {
  const chunks = await Array.fromAsync(decodeText(bufferSource("", bytes), { strict: true })).catch(() => {
    throw new MemoryError("refused", "it is not UTF-8. Save it as that.");
  });
  const markdown = chunks.join("");
  if (/^<{7} /m.test(markdown)) throw new MemoryError("refused", "it has a merge conflict. Resolve that.");
  const { fields, body } = splitFrontMatter(markdown, { blocks: 1 });
  return validate(note, { ...fields, text: body });
}

/** The same for a file that was only renamed, and another after any edit that changes what it says or where it holds. */
export function fingerprintOf({ text, kind, paths, importance }: Note): string {
  return sha256(JSON.stringify([text, kind, paths, importance]));
}
