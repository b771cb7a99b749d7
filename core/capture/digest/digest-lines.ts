/** The labelled lines of a digest, read from its text and written back to it. */

export type Label =
  "Asked" | "Then" | "Plan" | "Summary" | "Outcome" | "To do" | "Open" | "Branch" | "Files" | "Commit";

export interface DigestLine {
  readonly label: Label;
  readonly text: string;
  /** A task's, by which the model ticks it off. */
  readonly id?: string;
}

const LINE = /^(Asked|Then|Plan|Summary|Outcome|To do|Open|Branch|Files|Commit)(?: \((\S+)\))?: (.*)$/;

export function linesOf(digest: string): DigestLine[] {
  return digest.split("\n").flatMap((line) => {
    const [, label, id, text] = LINE.exec(line) ?? [];
    return label ? [{ label: label as Label, id, text }] : [];
  });
}

export function textOf(lines: readonly DigestLine[]): string {
  return lines.map(({ label, id, text }) => `${label}${id ? ` (${id})` : ""}: ${text}`).join("\n");
}
