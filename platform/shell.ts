/** Agent clients run a hook's command line in PowerShell on Windows, and in a POSIX shell elsewhere. */
export const HOOK_SHELL: "powershell" | "sh" = process.platform === "win32" ? "powershell" : "sh";

const PLAIN_WORD = /^[\w./:-]+$/;

/** One line that runs `words` with `env` added, whatever characters they hold. */
export function commandLine(
  words: readonly string[],
  env: Readonly<Record<string, string>> = {},
  shell = HOOK_SHELL,
): string {
  const escaped = (word: string): string =>
    shell === "sh" ? word.replaceAll("'", "'\\''") : word.replace(/['‘’‚‛]/g, "$&$&");
  const quoted = (word: string): string => (PLAIN_WORD.test(word) ? word : `'${escaped(word)}'`);
  const variables = Object.entries(env).map(([name, value]) =>
    shell === "sh" ? `${name}=${quoted(value)}` : `$env:${name}='${escaped(value)}';`,
  );
  return [...variables, ...(shell === "sh" ? [] : ["&"]), ...words.map(quoted)].join(" ");
}

/**
 * Bun reads these before any of our code runs: one makes the executable Bun itself, and the other can load a script
 * into it. A client may have them set for a project of its user's, so whatever starts us empties them.
 */
export const WITHOUT_BUN_VARIABLES = { BUN_BE_BUN: "", BUN_OPTIONS: "" } as const;
