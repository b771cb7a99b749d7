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
