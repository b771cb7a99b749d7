import { Argument, type Command } from "commander";
import { examples } from "../options.ts";
import { write } from "../terminal.ts";

/** What may follow each command. The empty name is the program itself. All are our own plain words, so none needs quoting. */
type Words = [command: string, words: string[]][];

const SCRIPTS: Record<string, (words: Words) => string> = {
  bash: (words) => `_memory() {
  local command="" words=""
  [ "$COMP_CWORD" -gt 1 ] && command="\${COMP_WORDS[1]}"
  case "$command" in
${cases(words)}
  esac
  COMPREPLY=($(compgen -W "$words" -- "\${COMP_WORDS[COMP_CWORD]}"))
}
complete -o default -F _memory memory`,

  zsh: (words) => `#compdef memory
_memory() {
  local command=""
  (( CURRENT > 2 )) && command="\${words[2]}"
  local words=""
  case "$command" in
${cases(words)}
  esac
  compadd -- \${=words} || _files
}
compdef _memory memory`,

  fish: (words) =>
    words
      .map(([command, all]) => {
        const condition =
          command === "" ? "-f -n __fish_use_subcommand" : `-n '__fish_seen_subcommand_from ${command}'`;
        return `complete -c memory ${condition} -a '${all.join(" ")}'`;
      })
      .join("\n"),

  powershell: (words) => `Register-ArgumentCompleter -Native -CommandName memory -ScriptBlock {
  param($word, $ast)
  $words = @{
${words.map(([command, all]) => `    '${command}' = '${all.join(" ")}'`).join("\n")}
  }
  $command = if ($ast.CommandElements.Count -gt $(if ($word) { 2 } else { 1 })) { "$($ast.CommandElements[1])" } else { '' }
  "$($words[$command])".Split(' ') | Where-Object { $_ -like "$word*" }
}`,
};

export function defineCompletions(command: Command): void {
  command.addArgument(new Argument("<shell>").choices(Object.keys(SCRIPTS)));
  examples(command, [
    'eval "$(memory completions bash)"',
    "memory completions fish > ~/.config/fish/completions/memory.fish",
  ]);
  command.action((shell: string) => {
    const program = command.parent ?? command;
    const words: Words = [
      ["", wordsAfter(program)],
      ...program.commands.map((each): Words[number] => [each.name(), [...wordsAfter(each), ...flagsOf(program)]]),
    ];
    write(1, `${SCRIPTS[shell](words)}\n`);
  });
}

function wordsAfter(command: Command): string[] {
  const choices = command.registeredArguments.flatMap((argument) => argument.argChoices ?? []);
  return [...command.commands.map((each) => each.name()), ...choices, ...flagsOf(command), "--help"];
}

function flagsOf(command: Command): string[] {
  return command.options.flatMap((option) => option.long ?? option.short ?? []);
}

function cases(words: Words): string {
  return words.map(([command, all]) => `    "${command}") words="${all.join(" ")}" ;;`).join("\n");
}
