import type { Finding } from "./finding.ts";

const EDGE = /-----(BEGIN|END) [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
const FOOTER = /(?:[\s>"'+#,=\w/*-]|\\[nr]){0,120}?-----END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----/y;
/** A header or a line of base64, after a line break and whatever quotes or marks it in code, JSON or a diff. */
const LINE =
  /(?:[\s>"'+#,*]|\\[nr]|-(?!--)){0,80}(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,200}|[A-Za-z0-9+/=]{16,}|[A-Za-z0-9+/=]{1,15}$)/y;

/** "-----BEGIN" in base64, as Kubernetes files hold keys and certificates. */
const ENCODED_PEM = /LS0tLS1CRUdJTi[A-Za-z0-9+/]{34,}={0,2}/g;
/** A wallet's key, as twelve words or more. */
const SEED_PHRASE =
  /(?<=(?:mnemonic|(?:seed|recovery)[ _-]?(?:phrase|words))(?:\W{1,6}| is:? ["'`]?))(?!is )[a-z]{3,8}(?: [a-z]{3,8}){11,23}\b/gi;

export function findPrivateKeys(text: string): Finding[] {
  const encoded = [...text.matchAll(ENCODED_PEM)].filter(([run]) => atob(run.slice(0, 48)).includes("PRIVATE"));
  // The words of such a phrase come from a list that has no "the" or "and".
  const phrases = /mnemonic|seed|recovery/i.test(text)
    ? [...text.matchAll(SEED_PHRASE)].filter(([words]) => !/\b(?:the|and|for|with|are)\b/.test(words))
    : [];
  const others = [...encoded, ...phrases].map(({ 0: key, index }) => ({
    start: index,
    end: index + key.length,
    kind: "private-key",
  }));
  return [...findArmouredKeys(text), ...others];
}

/** PEM and PGP. A key ends where its base64 does, so one that was cut off at either end is found too. */
function findArmouredKeys(text: string): Finding[] {
  const findings: Finding[] = [];
  let read = 0;
  for (const { 0: edge, 1: side, index } of text.matchAll(EDGE)) {
    if (index < read) continue;
    const start = side === "BEGIN" ? index : startOfBody(text, index, read);
    read = side === "BEGIN" ? endOfKey(text, index + edge.length) : index + edge.length;
    // An edge with no body is only being named.
    if (read - start > edge.length) findings.push({ start, end: read, kind: "private-key" });
  }
  return findings;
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
