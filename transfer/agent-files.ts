/** Where agent clients keep a project's rules and notes. Paths here have `/` between their parts. */

const CLIENT_FOLDER = String.raw`\.(?:${[
  ...["agents?", "aiassistant", "amazonq", "augment", "claude", "cline", "codex", "continue", "cursor", "devin"],
  ...["gemini", "github", "junie", "kilo(?:code)?", "kiro", "roo", "serena", "trae", "windsurf"],
].join("|")})`;
/** `.cursorrules` is a file, and `.clinerules` a file or a folder. */
const HIDDEN_RULES = String.raw`\.(?:(?:cursor|cline|windsurf|roo|kilocode)?rules|goosehints|augment-guidelines)`;
const RULE_FOLDER = String.raw`(?:${CLIENT_FOLDER}/(?:rules(?:-[\w-]+)?|steering|instructions)|${HIDDEN_RULES})`;
const RULE_NAME = String.raw`(?:(?:CLAUDE|AGENTS?|GEMINI)(?:\.\w+)?|[^/]*\.instructions|copilot-instructions|global_rules)\.md`;
const CLIENT_FILE = String.raw`${CLIENT_FOLDER}/(?:${RULE_NAME}|guidelines\.md)`;
const BANK = String.raw`(?:\.?memory[-_]?bank|cline_docs)`;
const NOTE_FOLDER = String.raw`(?:(?:${RULE_FOLDER}/|${CLIENT_FOLDER}/)?${BANK}|\.serena/memories|\.clinerules/workflows)`;

function endingIn(pattern: string): RegExp {
  return new RegExp(`(?:^|/)(?:${pattern})$`, "i");
}

const NOTE = endingIn(`${NOTE_FOLDER}/.+`);
const MARKED_RULE = endingIn(String.raw`${RULE_FOLDER}/.+\.(?:mdc?|markdown|txt)|${CLIENT_FILE}|${HIDDEN_RULES}`);
const NAMED_RULE = endingIn(RULE_NAME);
const WANTED_HIDDEN = new RegExp(
  `^(?:${CLIENT_FOLDER}$|${CLIENT_FILE}$|(?:${NOTE_FOLDER}|${RULE_FOLDER})(?:/|$))`,
  "i",
);

export interface AgentFile {
  /** Rules, or the notes of a memory bank. */
  readonly holds: "rules" | "notes";
  /** The folder that it is about: `web` for `web/CLAUDE.md` and for `web/.cursor/rules/api.mdc`. */
  readonly folder: string;
  /** Whether a client looks for it only in a project. A file named AGENTS.md may also hold a client's global rules. */
  readonly marksProject: boolean;
}

/** What a file is to an agent client, judged by its path. */
export function agentFileAt(path: string): AgentFile | undefined {
  const note = NOTE.exec(path);
  const marked = MARKED_RULE.exec(path);
  const named = NAMED_RULE.exec(path);
  const found = named && !marked ? named : (note ?? marked);
  if (!found) return undefined;
  return {
    holds: found === note ? "notes" : "rules",
    folder: path.slice(0, found.index),
    marksProject: found !== named,
  };
}

/** Whether a path that starts with a hidden file or folder is, or leads to, a client's rules or notes. */
export function isAgentPath(path: string): boolean {
  return WANTED_HIDDEN.test(path);
}
