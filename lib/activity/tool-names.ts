import type { Effect } from "./operation.ts";
import { remembered } from "./remembered.ts";
import { byName } from "./shell/program.ts";
import { verbIn, wordsOf } from "./verbs.ts";

/** What a tool's name tells. */
export interface ToolProfile {
  /** How its calls are read. `named` is the one form whose class needs no look at the arguments. */
  form: "named" | "shell" | "script" | "code" | "patch" | "open" | "internal";
  /** For `open`, the class to fall back on when the arguments tell nothing. */
  effect: Effect;
  verb: string;
  /** The MCP server that offers it. */
  server?: string | undefined;
  /** The name's other words: "scheduled transaction". */
  noun: string;
}

type Known = [form: ToolProfile["form"], effect: Effect, verb: string];

/** Names in lower case, without punctuation. Most tools need no entry, since their verb tells enough. */
const KNOWN = new Map(
  byName<Known>({
    [`bash sh shell shellcommand execcommand localshell containerexec terminal bashcommand runterminalcmd runcommand
      runshellcommand executebash executecommand runshell runbash powershell`]: ["shell", "execute", "run"],
    "executecode runcode runpython python executeipythoncell runipythoncell": ["code", "execute", "run"],
    exec: ["script", "execute", "run"],
    "applypatch patch": ["patch", "write", "edit"],
    // The agent's own notes, plans and questions touch nothing outside it, whatever their verbs say.
    [`todowrite todoread todo writetodos updateplan taskcreate taskupdate taskget tasklist enterplanmode exitplanmode
      askuserquestion requestuserinput clarify think finish marktaskcomplete finalanswer submit sendinput waitagent wait
      closeagent teamcreate teamdelete`]: ["internal", "unknown", "bookkeeping"],
    "task agent spawnagent delegatetask workflow": ["internal", "execute", "delegate"],
    "killshell killbash taskstop writestdin slashcommand": ["internal", "execute", "run"],
    "bashoutput taskoutput toolsearch skill": ["internal", "read", "read"],
    "goto scrollup scrolldown filemap": ["internal", "read", "view"],
    "read glob grep ls": ["named", "read", "read"],
    write: ["named", "write", "write"],
    "edit multiedit notebookedit strreplace searchreplace": ["named", "write", "edit"],
    "strreplaceeditor strreplacebasededittool": ["open", "unknown", "edit"],
    open: ["open", "read", "open"],
  }),
);

/** Claude Code's messages to its own teammates. Elsewhere `send_message` does send something out. */
const TEAMMATE_MESSAGE = "SendMessage";

/** Agent frameworks hand over with `transfer_to_<agent>`. */
const HANDOFF = /^transfer_to_(?!.*(?:account|wallet|bank|address|savings|iban))/i;

/** Their arguments say what they do: `sql_query`, `http_request`, `read_query`, `run_migration`. */
const OPEN_WORDS = /\b(?:sql|query|request|api|command|cmd|shell)\b|^fetch$/;

const profiles = new Map<string, ToolProfile>();

export const profileOf = (tool: string): Readonly<ToolProfile> => remembered(profiles, tool, readName);

function readName(tool: string): ToolProfile {
  const [, server, name = tool] = /^mcp__(.+?)__(.+)$/.exec(tool) ?? /^(?:functions|tools)\.()(.+)$/.exec(tool) ?? [];
  const words = wordsOf(name);
  const known = KNOWN.get(tool === TEAMMATE_MESSAGE ? "todo" : HANDOFF.test(name) ? "agent" : words.join(""));
  if (known && !(server && known[0] === "internal")) {
    return { form: known[0], effect: known[1], verb: known[2], server: server || undefined, noun: "" };
  }
  const verb = verbIn(words);
  const phrase = words.join(" ").replace(/\b(?:pull|merge) request\b/, "pr");
  // A single word may be a program's name, as it is for SWE-agent's steps.
  const decided = verb && verb.effect !== "execute" && words.length > 1 && !OPEN_WORDS.test(phrase);
  return {
    form: decided ? "named" : "open",
    effect: verb?.effect ?? "unknown",
    verb: verb?.word ?? name,
    server: server || undefined,
    noun: words.filter((word) => word !== verb?.word).join(" "),
  };
}

/** The class that a tool's name suggests. For a shell or a query tool, only `classify` can tell. */
export const effectOfName = (tool: string): Effect => profileOf(tool).effect;
