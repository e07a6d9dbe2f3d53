import { optionGroups, optionOf, options, type OptionDeclaration } from "../arguments/options";
import type { CommandSyntax } from "../arguments/syntax";

type NamedOption = OptionDeclaration & { readonly name: string };

/** All that can follow one first word. The members of a family, such as `provider install`, share one. */
interface Topic {
  readonly word: string;
  readonly summary: string;
  readonly nextWords: readonly string[];
  readonly options: readonly NamedOption[];
}

export function completionScript(shell: string | undefined, commands: readonly CommandSyntax[]): string[] {
  const firstWord = ({ name }: CommandSyntax): string => name.replace(/ .*/, "");
  const topics = [...new Set(commands.map(firstWord))].map((word) =>
    topicOf(
      word,
      commands.filter((command) => firstWord(command) === word),
    ),
  );
  if (shell === "zsh") return zshScript(topics);
  return shell === "fish" ? fishScript(topics) : bashScript(topics);
}

function topicOf(word: string, family: readonly CommandSyntax[]): Topic {
  const names = new Set(family.flatMap(optionGroups).flatMap((group) => group.names));
  return {
    word,
    summary: family[0]?.summary ?? "",
    nextWords: family.flatMap(({ name, choices = [] }) => [...name.split(" ").slice(1), ...choices]),
    options: [...names].map((name) => ({ name, ...optionOf(name, family[0]) })),
  };
}

function shellQuote(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

function bashScript(topics: readonly Topic[]): string[] {
  const formatRules = topics.flatMap(({ word, options: own }) =>
    own
      .filter(({ name }) => name === "format")
      .map((option) => `    "${word} --format") ${bashValues(option)}return ;;`),
  );
  const valueRules = Object.entries(options).flatMap(([name, option]) => {
    const pattern = option.short === undefined ? `--${name}` : `--${name}|-${option.short}`;
    return option.value === undefined ? [] : `    ${pattern}) ${bashValues(option)}return ;;`;
  });
  const topicRules = topics.map(({ word, nextWords, options: own }) => {
    const flags = own.map(({ name }) => `--${name}`).join(" ");
    return `    ${word}) flags='${flags}' next='${nextWords.join(" ")}' ;;`;
  });
  return [
    "_tfwalk() {",
    "  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD-1]} flags next IFS=$' \\n'",
    "  COMPREPLY=()",
    '  case "${COMP_WORDS[1]} $previous" in',
    ...formatRules,
    "  esac",
    '  case "$previous" in',
    ...valueRules,
    "  esac",
    '  case "${COMP_WORDS[1]}" in',
    ...topicRules,
    "  esac",
    "  if ((COMP_CWORD == 1)); then",
    `    COMPREPLY=($(compgen -W '${topics.map(({ word }) => word).join(" ")} --help --version' -- "$current"))`,
    "  elif [[ $current == -* ]]; then",
    '    COMPREPLY=($(compgen -W "$flags" -- "$current"))',
    "  elif ((COMP_CWORD == 2)) && [[ -n $next ]]; then",
    '    COMPREPLY=($(compgen -W "$next" -- "$current"))',
    "  else",
    "    compopt -o dirnames 2>/dev/null",
    "  fi",
    "}",
    "complete -F _tfwalk tfwalk",
  ];
}

function bashValues({ value, choices }: OptionDeclaration): string {
  if (choices !== undefined) return `COMPREPLY=($(compgen -W '${choices.join(" ")}' -- "$current")); `;
  if (value === "FILE" || value === "DIR")
    return `compopt -o ${value === "DIR" ? "dirnames" : "default"} 2>/dev/null; `;
  return "";
}

function zshScript(topics: readonly Topic[]): string[] {
  const topicRules = topics.flatMap(({ word, nextWords, options: own }) => [
    `    ${word}) _arguments \\`,
    ...own.map((option) => `      ${shellQuote(zshOption(option))} \\`),
    ...(nextWords.length > 0 ? [`      '1: :(${nextWords.join(" ")})' \\`] : []),
    "      '*:folder:_files -/' ;;",
  ]);
  return [
    "#compdef tfwalk",
    "_tfwalk() {",
    "  if ((CURRENT == 2)); then",
    `    local -a topics=(${topics.map(({ word, summary }) => shellQuote(`${word}:${summary}`)).join(" ")})`,
    "    _describe command topics",
    "    return",
    "  fi",
    "  shift words",
    "  ((CURRENT--))",
    "  case $words[1] in",
    ...topicRules,
    "  esac",
    "}",
    'if [[ $funcstack[1] == _tfwalk ]]; then _tfwalk "$@"; else compdef _tfwalk tfwalk; fi',
  ];
}

function zshOption({ name, description, value, choices }: NamedOption): string {
  const explanation = `[${description.replace(/[[\]:]/g, "\\$&")}]`;
  if (value === undefined) return `--${name}${explanation}`;
  const paths = value === "FILE" ? "_files" : value === "DIR" ? "_files -/" : " ";
  return `*--${name}=${explanation}:${value}:${choices === undefined ? paths : `(${choices.join(" ")})`}`;
}

function fishScript(topics: readonly Topic[]): string[] {
  const rules = topics.flatMap(({ word, summary, nextWords, options: own }) => {
    const within = `-n '__fish_seen_subcommand_from ${word}'`;
    return [
      `-n __fish_use_subcommand -a ${word} -d ${shellQuote(summary)}`,
      `${within} -a '${nextWords.length > 0 ? nextWords.join(" ") : "(__fish_complete_directories)"}'`,
      ...own.map((option) => `${within} -l ${option.name}${fishValues(option)} -d ${shellQuote(option.description)}`),
    ];
  });
  return ["-f", ...rules].map((rule) => `complete -c tfwalk ${rule}`);
}

function fishValues({ value, choices }: OptionDeclaration): string {
  if (choices !== undefined) return ` -x -a '${choices.join(" ")}'`;
  if (value === "DIR") return " -x -a '(__fish_complete_directories)'";
  return value === undefined ? "" : value === "FILE" ? " -r -F" : " -x";
}
