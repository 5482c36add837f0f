import { shellLine } from "../format/shell-words.ts";
import { objectOf, stringOf, type Value } from "./values.ts";

/** Editors also take a `command`, such as `create`, so the tool's name has to say that it is a shell. */
const SHELL_TOOL =
  /(?:^|[_.])(?:bash|sh|shell|powershell|terminal|(?:exec|execute|run|bash|shell|terminal)_(?:command|cmd)|container\.exec)$/;

/** The command line that a call hands to a shell, if it is that kind of call. */
export function shellCommand(tool: string, given: Value): string | undefined {
  if (!SHELL_TOOL.test(tool.toLowerCase())) return undefined;
  const { command, cmd, keystrokes } = objectOf(given);
  const line = command ?? cmd ?? keystrokes;
  return Array.isArray(line) ? fromWords(line.map((word) => stringOf(word) ?? "")) : stringOf(line);
}

function fromWords(words: string[]): string {
  const [shell = "", flag = "", script] = words;
  if (words.length === 3 && /(?:^|\/)(?:ba|z|da)?sh$/.test(shell) && /^-l?c$/.test(flag)) return script as string;
  return shellLine(words);
}
