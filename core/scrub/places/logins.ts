/** Passwords that have no name, and are known by standing where a login takes one: after the user. */
import type { Finding } from "../finding.ts";
import { judge } from "../judge.ts";
import { valueAt } from "../value.ts";
import { findAfter, type Lead } from "./leads.ts";

const ADDRESSES: readonly Lead[] = [
  {
    lead: /:\/\/[^\s:/?#]{0,128}:(?!\d{1,5}[/?#]|\/\/)(?=(?<value>[^\s"<>@]{1,256}(?:@[^\s"<>@?,]{0,64}){0,3})(?<!\/)@)/g,
    place: "literal",
    kind: "url-password",
  },
  // A token in the place of the user, and an address with no scheme: `app:…@tcp(db)`.
  { lead: /:\/\/(?=(?<value>[\w-]{20,256})(?::x-oauth-basic|:)?@)/g, place: "near", kind: "url-password" },
  { lead: /(?<![^\s"'`=(])\w{1,32}:(?=(?<value>[^\s"'@/:]{6,128})@(?!sha\d)[a-z(\d])/g, place: "linked" },
];

const PAIRS: readonly Lead[] = [
  // Oracle's `system/…@orcl`.
  {
    lead: /(?:\b(?:sqlplus|expdp|impdp|rman|connect) (?:-\w+ )?|:thin:)\w{1,32}\/(?=(?<value>[^\s@]{1,128}))/g,
    place: "linked",
  },
  {
    lead: /authorization\\?["']?(?:[:=,]| =>?) ?\\?["']?(?:basic|bearer|token|apikey) /gi,
    place: "linked",
    kind: "authorization",
  },
  // A line of .pgpass.
  { lead: /^[\w.*-]{1,80}:(?:\d{4,5}|\*):[\w*-]{1,64}:[\w-]{1,64}:(?=\S+$)/gm, place: "linked" },
  // "log in with admin / …", "credentials: bob:…"
  {
    lead: /(?:\b(?:log ?[io]n|sign in|cred(?:ential)?s|account|user(?:name)?|zugang)\b|логин|доступ)[^\n/]{0,40}?[ `][\w.@-]{2,40}`?(?: \/ |:(?=[a-z][^\s/]{5,64}(?:\s|$)))|(?<!chown (?:-R )?|\/)\b(?:admin|root)(?: \/ |[/:] ?)(?=[^\s/]{6,64}(?:\s|$))/gi,
    place: "linked",
  },
];

export function findLogins(text: string): Finding[] {
  return [...findAfter(text.includes("@") ? [...ADDRESSES, ...PAIRS] : PAIRS, text), ...inCalls(text)];
}

const SIGN_IN_CALL =
  /(?:log_?[io]n|sign_?in|auth(?!or)|cred|connect|wifi|mysqli|pdo|ftp|smtp|ldap)[\w.]{0,24}(?:\(| ?[=:] ?[([])(?=([^()\n]{1,200}))/gi;

/** `login("bob", "…")`, `auth=("bob", "…")`: the last string after the first argument that could be a password. */
function inCalls(text: string): Finding[] {
  return [...text.matchAll(SIGN_IN_CALL)].flatMap(({ 0: call, 1: list, index }) => {
    const values = Array.from(list.matchAll(/, ?(?=["'])/g), (comma) =>
      valueAt(text, index + call.length + comma.index + comma[0].length),
    );
    return values.flatMap((value) => judge(text, value, "password", "linked", "password") ?? []).slice(-1);
  });
}
