import { looksGenerated, oddness } from "./randomness.ts";
import { lineAfter } from "./scan.ts";
import type { Value } from "./value.ts";

const OPERAND = /^[&*!(@$[]{0,2}([A-Za-z_]\w*(?:(?:\??\.|::|->)[A-Za-z_]\w*)*)!?(?=[([<{]|$)/;
/** How a list, an object, a function or a regular expression opens. */
const OPENS_CODE = /^(?:[[{(](?:\s|$|["']\w|\.{3}|[)\]}]|\w+[,:] |\w+\) ?=>)|&?\[\w{1,6}[\];]|\/[\^[(\\]|`?\$[({])/;
/** A call whose argument is what looks generated. */
const PLAIN_CALL = /^[\w.:]*[a-z]{3}\w*[([](?:\w*["']|[\w.]{0,12}[)\]]).*[)\]]$/;
const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]", "<": ">", "{": "}" };

/**
 * Whether an unquoted value is a call, an index, a generic type or a member, such as `form['password']`.
 * Code is made of words and closes its brackets, so `Kx[7mQ2vB9rT` is none.
 */
export function isExpression({ text: value, start, quoted }: Value, text: string): boolean {
  if (quoted) return false;
  const line = lineAfter(text, start);
  const [operand, name] = OPERAND.exec(value) ?? [];
  if (looksGenerated(value)) return PLAIN_CALL.test(value) && oddness(name ?? value) < 0.3;
  if (OPENS_CODE.test(line) && (!/[A-Z\d].*[#^~@%]/.test(value) || /^[/`$]/.test(value))) return true;
  if (!operand) return false;
  if (operand === value) return isMember(name);
  const close = line.indexOf(CLOSERS[line[operand.length]], operand.length);
  // The arguments may go on past the line, or past what we read of it.
  if (close < 0) return /^[\w.:([{]+[([{]$|\s.*[([{,]$/.test(line) || (/\s/.test(line) && /^[a-z_.]{3,}/i.test(name));
  const isCode = !/[#^~@]/.test(value.replace(/(["'`]).*?(?:\1|$)/g, "").slice(1));
  return isCode && /^(?:$|[\s.,;:?!()[\]>}`'"\\])/.test(line.slice(close + 1));
}

/** `config.db.password`, but not `john.doe42`. */
function isMember(name: string): boolean {
  return /[.:>]/.test(name) && !/[a-z]\d{2,}$/.test(name) && !name.split(/\W+/).some(looksGenerated);
}
