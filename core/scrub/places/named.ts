/** Finds each name that speaks of a secret, and looks for its value: in a setting, a call, a field or a sentence. */
import { type Finding, MARK } from "../finding.ts";
import { CUE, type Role, roleOf } from "../names.ts";
import { readAt } from "../scan.ts";
import { inCall, inField } from "./fields.ts";
import { inSentence } from "./sentences.ts";
import { inSetting } from "./settings.ts";

const NAME_CHARACTER = /[\w.À-ɏͰ-ԯḀ-ỿ-]/;
const REST_OF_NAME = /(?:[\wÀ-ɏͰ-ԯḀ-ỿ]|[.-](?=[a-zA-Z])){0,60}/y;
const LONGEST_PREFIX = 60;

export function findNamedValues(text: string): Finding[] {
  const findings: Finding[] = [];
  let read = 0;
  for (const { 0: cue, index } of text.matchAll(CUE)) {
    if (index < read) continue;
    let start = index;
    let end = index + cue.length;
    // A script without spaces has no edges of words to look for.
    if (cue < "\u0590") {
      while (start > Math.max(read, index - LONGEST_PREFIX) && NAME_CHARACTER.test(text[start - 1])) start--;
      end += readAt(REST_OF_NAME, text, end).length;
    }
    read = end;
    const name = text.slice(start, end);
    const role = roleIn(text, name, start);
    if (!role) continue;
    const mention = { text, name, role, start, end };
    const finding = inSetting(mention) ?? inCall(mention) ?? inField(mention) ?? inSentence(mention);
    if (!finding) continue;
    findings.push(finding);
    // A name inside a secret is part of the secret.
    if (finding.start - end < 8 || finding.end - finding.start > 250) read = Math.max(read, finding.end);
  }
  return findings;
}

function roleIn(text: string, name: string, start: number): Role | undefined {
  const before = text.slice(Math.max(0, start - 80), start);
  const after = text.slice(start + name.length, start + name.length + 2);
  // Neither our own mark nor a placeholder such as `${password}` names what follows it.
  if (before.endsWith(MARK) || (before.endsWith("${") && after.startsWith("}"))) return undefined;
  // Beside a user, `pass` is no verb.
  if (/^pass$/i.test(name) && /user|login/i.test(before) && /^["']?[:=]/.test(after)) return "password";
  // In a sentence, the word before a name belongs to it: "API key", "public key".
  const previous = /^(?:key|token)$/i.test(name) && /[a-z]+ $/i.exec(before.slice(-16));
  return roleOf(previous ? previous[0] + name : name);
}
