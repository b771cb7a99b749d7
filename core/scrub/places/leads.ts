import type { Finding } from "../finding.ts";
import { judge, type Place } from "../judge.ts";
import { literalAt, valueAt } from "../value.ts";

/** What comes before a password that has no name of its own. */
export interface Lead {
  /** Ends where the value starts. Its group `value`, in a lookahead, may say where that ends. */
  readonly lead: RegExp;
  readonly place: Place;
  readonly kind?: string;
}

export function findAfter(leads: readonly Lead[], text: string): Finding[] {
  return leads.flatMap(({ lead, place, kind = "password" }) => {
    const findings: Finding[] = [];
    for (const { 0: match, index, groups } of text.matchAll(lead)) {
      const start = index + match.length;
      if (start < (findings.at(-1)?.end ?? 0)) continue;
      const known = groups?.value;
      const value = known ? literalAt(known, start) : valueAt(text, start);
      const finding = judge(text, value, "password", place, kind);
      if (finding) findings.push(finding);
    }
    return findings;
  });
}
