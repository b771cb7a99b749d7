/** What a name says about the value that it stands for. */
import { wordsOf } from "./scan.ts";
import { ABOUT_WORDS, FOREIGN_KEY, FOREIGN_PASSWORD, ID_WORDS, OTHER_MEANING, THING_WORDS } from "./vocabulary.ts";

/**
 * - `password`: people choose it, so even a word may be one.
 * - `secret`: the same in a setting, but elsewhere it is often the name of one (`client_secret`, `API_KEY`).
 * - `token`: a credential or something else altogether, as in a lexer (`token`, `pass`).
 * - `hint`: it has to do with signing in (`key`, `auth`, `session`).
 * - `pin`: a few digits.
 */
export type Role = "password" | "secret" | "token" | "hint" | "pin";

/** Every name that has a role holds one of these. */
export const CUE = new RegExp(
  `pass|pw|psk|pin|secret|token|key|cred|auth|bearer|cookie|sess|sid|sig|salt|pepper|${FOREIGN_PASSWORD}|${FOREIGN_KEY}`,
  "gi",
);

const IS_FOREIGN_PASSWORD = new RegExp(FOREIGN_PASSWORD, "i");
const IS_FOREIGN_KEY = new RegExp(FOREIGN_KEY, "i");
const PASSWORD =
  /pass(?:word|wd|phrase|code)$|^(?:[a-z]*pwd|psk|(?:db|root|bind|admin|user|ssh|store|key|require|smtp|ftp)p(?:w|ass)|pw|pass)$/;
const KEY_OWNER =
  /(?:api|access|secret|private|priv|signing|encryption|master|licen[cs]e|account|auth|app|client|shared|subscription|admin|hmac|jwt)$/;
const TOKEN_OWNER = /(?:api|access|auth|bearer|bot|refresh|secret|session|admin|deploy|personal)$/;
const HINT =
  /^(?:passwords|secrets|tokens|keys|o?auth|authorization|cookie|session|[a-z]*sess(?:ion)?id|sid|sig|signature|salt|pepper)$/;

/** After a name, these leave its meaning as it is. */
const SAME_VALUE = /^(?:confirm|confirmation|again|repeat|value|plain|prod|production|staging|dev)$/;

function roleOfWord(word: string, previous = ""): Role | undefined {
  if (OTHER_MEANING.has(previous) && !(previous === "test" && word !== "pass")) return undefined;
  // Alone, these are also a verb and the working directory.
  if (word === "pass" && previous === "") return "token";
  if (PASSWORD.test(word)) return "password";
  if (word.endsWith("secret")) return "secret";
  // In git's settings this is the id of a key.
  if (word === "signingkey") return "hint";
  if (word.endsWith("key")) {
    if (KEY_OWNER.test(word.slice(0, -3) || previous)) return "secret";
    return word === "key" ? "hint" : undefined;
  }
  if (word.endsWith("token")) return TOKEN_OWNER.test(word.slice(0, -5) || previous) ? "secret" : "token";
  if (/^(?:credentials?|creds|bearer|masterauth)$/.test(word)) return "token";
  if (word === "pin") return "pin";
  return HINT.test(word) ? "hint" : undefined;
}

/**
 * A name's last telling word decides: `DB_PASSWORD` and `API_KEY_PROD` hold secrets, and `password_file` and
 * `tokenCount` do not.
 */
export function roleOf(name: string): Role | undefined {
  const words = wordsOf(name).filter((word) => !SAME_VALUE.test(word));
  for (let at = words.length - 1; at >= 0; at--) {
    const word = words[at];
    const role = roleOfWord(word, words[at - 1]);
    if (role) return at === words.length - 1 ? role : weaker(role, name);
    if (word === "id" && words[at - 1] === "session") return "hint";
    if (ABOUT_WORDS.has(word) || THING_WORDS.has(word) || ID_WORDS.has(word)) return undefined;
  }
  if (IS_FOREIGN_PASSWORD.test(name)) return "password";
  return IS_FOREIGN_KEY.test(name) ? "token" : undefined;
}

/** A word that we do not know follows the telling one. It may say whose secret this is, or make it something else. */
function weaker(role: Role, name: string): Role | undefined {
  if (role === "hint" || (role === "password" && name === name.toUpperCase())) return role;
  return role === "pin" ? undefined : "token";
}

/** Whether a name is in a language whose grammar we cannot follow. */
export function isForeign(name: string): boolean {
  return IS_FOREIGN_PASSWORD.test(name) || IS_FOREIGN_KEY.test(name);
}

/** Whether a name is written as an environment variable or a constant is. */
export function isConstant(name: string): boolean {
  return /^[A-Z][A-Z\d_]+$/.test(name);
}
