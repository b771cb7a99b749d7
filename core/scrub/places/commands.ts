/** Passwords on a command line. Long flags such as `--password` are names, and are found as those are. */
import type { Finding } from "../finding.ts";
import type { Place } from "../judge.ts";
import { findAfter, type Lead } from "./leads.ts";

const OTHER_ARGUMENTS = /(?:[^\n|;&`]|(?<=\\)\n){0,160}?/.source;
const NOT_PORTS = /(?! ?[\d.]{2,15}:\d)/.source;

/** `program`, then other arguments of the same command, then `flag`. */
function after(program: RegExp, flag: RegExp, place: Place = "literal"): Lead {
  const lead = `(?<![\\w-])(?:${program.source})(?= )${OTHER_ARGUMENTS} (?:${flag.source})${NOT_PORTS}`;
  return { lead: new RegExp(lead, "g"), place };
}

/** Each of these letters means something else to other programs. */
const SHORT_FLAGS: readonly Lead[] = [
  after(/mysql\w{0,8}|mariadb[\w-]{0,8}|7za?|unrar/, /-p(?=\S)/),
  after(/sshpass(?= -p)/, /-p ?/),
  after(/(?:redis|valkey)-cli/, /-a /),
  after(/(?:docker|podman|registry|az|oc|cf) login|mongo(?:sh|dump|restore|import|export)?(?= -)/, /-p /),
  after(/sqlcmd|bcp|osql|zip|unzip|mosquitto_[ps]ub|ipmitool/, /-P ?/),
  after(/ldap[a-z]{3,8}/, /-w /),
  after(/curl|https?|wget/, /(?:-u|-U|-a|--user|--proxy-user|--auth)[ =]?["']?[^\s:]{1,64}:(?!\/\/)/),
  after(/lftp/, /-u [^\s,]{1,64},/),
  after(/ssh-keygen/, /-[NP] /),
  after(/smbclient|rpcclient/, /-U ?["']?[^\s%]{1,64}%/),
  // Any other program: beside a user or a login, `-p` is a password unless it reads as a port or a name.
  after(/login|(?:-[uU]|--user(?:name)?)[ =]?[^\s-]\S{0,64}/, /-[pPw] ?/, "linked"),
];

const ARGUMENTS: readonly Lead[] = [
  // The last argument.
  after(
    /htpasswd -\w{0,3}b\w{0,3}|wpa_passphrase|net user|(?:add|create)[_-]user|change_password/,
    /(?=\S{1,128}(?: \/\w{1,12})?[ \t]{0,8}(?:$|[\n`|;&>]))/,
    "linked",
  ),
  after(/\/u(?:ser)?:\S{1,64}/, /\/p:/),
  // What is piped to a program that reads a password.
  {
    lead: /\becho (?:-n )?(?:["']?[\w-]{1,32}:)?(?=\S{1,128} ?\| ?(?:sudo -S|(?:sudo )?(?:ch)?passwd|[^\n|]{0,120}(?:-stdin|--with-token)))/g,
    place: "literal",
  },
  // SQL, PowerShell and OpenSSL.
  {
    lead: /\bIDENTIFIED (?:WITH \w{1,32} )?BY (?=["'])|ConvertTo-SecureString (?:-String )?(?=["'])|-pass(?:in|out)? pass:/gi,
    place: "literal",
  },
  // Oracle, Redis and routers.
  { lead: /\b(?:IDENTIFIED BY (?!["'])|AUTH |(?:secret|password) \d |snmp-server community )/g, place: "linked" },
];

export function findInCommands(text: string): Finding[] {
  return findAfter(text.includes(" -") ? [...SHORT_FLAGS, ...ARGUMENTS] : ARGUMENTS, text);
}
