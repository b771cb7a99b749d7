import type { Redact } from "./secret-formats.ts";

const EDGE = /-----(BEGIN|END) [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
const FOOTER = /(?:[\s>"'+#,=\w/]|\\[nr]){0,120}?-----END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----/y;
/** A header or a line of base64, after a line break and whatever quotes or marks it in code, JSON or a diff. */
const LINE =
  /(?:[\s>"'+#,]|\\[nr]){0,80}(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,200}|[A-Za-z0-9+/=]{16,}|[A-Za-z0-9+/=]{1,15}$)/y;

/** Replaces PEM and PGP private keys. A key ends where its base64 does, so one that was cut off at either end goes too. */
export function redactPrivateKeys(text: string, redact: Redact): string {
  if (!text.includes("PRIVATE KEY")) return text;
  let result = "";
  let copied = 0;
  for (const { 0: edge, 1: side, index } of text.matchAll(EDGE)) {
    if (index < copied) continue;
    const start = side === "BEGIN" ? index : startOfBody(text, index, copied);
    const end = side === "BEGIN" ? endOfKey(text, index + edge.length) : index + edge.length;
    // An edge with no body is only being named.
    if (end - start === edge.length) continue;
    result += text.slice(copied, start) + redact("private-key");
    copied = end;
  }
  return result + text.slice(copied);
}

function endOfKey(text: string, body: number): number {
  let end = body;
  for (LINE.lastIndex = end; LINE.test(text); ) end = LINE.lastIndex;
  FOOTER.lastIndex = end;
  return end > body && FOOTER.test(text) ? FOOTER.lastIndex : end;
}

/** Where the whole lines of base64 before a footer begin, or the footer itself if there are none. */
function startOfBody(text: string, footer: number, limit: number): number {
  let start = footer;
  while (start > limit && /[A-Za-z0-9+/=\r\n]/.test(text.charAt(start - 1))) start--;
  const line = text.slice(start, footer).search(/[A-Za-z0-9+/]{40}/);
  return line < 0 ? footer : start + line;
}
