import { type Call, type Classified, classify } from "../../activity/classify.ts";

import { CHANGING_EFFECTS } from "../../activity/operation.ts";
import { profileOf } from "../../activity/tool-names.ts";
import { wordsOf as wordsOfName } from "../../activity/verbs.ts";
import type { Json } from "../../format/json.ts";
import { storedJson } from "../../query/stored-json.ts";
import { isOwnWords, type TraceRow } from "../rows.ts";
import { type Clue, cluesIn, isAddress, isDate, valueClues } from "./clues.ts";
import { keyOf, Wording, wordsOf } from "./wording.ts";

/** What is to be explained: a call, or something that an agent said. */
export interface Subject extends Classified {
  clues: Clue[];
  /** The words by which someone would ask for it. A message has none. */
  verbs: string[];
  nouns: string[];

  /** What it is called in an explanation. */
  name: Wording;
}

const MOST_VALUES = 64;
const MOST_CLUES = 160;
const COMMAND_PART = /(?:^|\.)(?:command|cmd|sql|query|statement|script|code|argv)$/i;

/** A tool that starts a sub-agent is called `Task` or `Agent`, and nobody asks for it in those words. */
const DELEGATING = {
  verbs: ["hand", "spawn", "launch", "assign", "dispatch"],
  nouns: ["agent", "subagent", "teammate", "worker"],
};

export const argumentsOf = ({ arguments: text }: Pick<TraceRow, "arguments">): Json | undefined =>
  text === null ? undefined : storedJson(text);

const callOf = (row: TraceRow, args = argumentsOf(row)): Call => ({
  tool: row.tool ?? "",
  arguments: args,
  command: row.command ?? undefined,
  cwd: row.cwd ?? undefined,
});

export const classified = (row: TraceRow, by: (call: Call) => Classified = classify): Classified => by(callOf(row));

/** What an agent was told is not its doing, so nothing in its own conversation explains it. */
export const isExplainable = (row: TraceRow): boolean => row.tool !== null || isOwnWords(row);

export function subjectOf(row: TraceRow, known?: Classified): Subject {
  if (row.tool === null) {
    const name = new Wording(row.content ?? "");
    const clues = cluesIn(name, "text", "payload", MOST_CLUES);
    return { clues, verbs: [], nouns: [], effect: "unknown", operations: [], name };
  }
  const args = argumentsOf(row);
  const { effect, operations } = known ?? classify(callOf(row, args));
  const values = valuesIn(args).filter(([, text]) => text !== row.cwd);
  // A dispatched command usually repeats the arguments, and must not make them count twice.
  const dispatched = row.command === null ? [] : [new Wording(row.command)];
  const parts = values.map(([part, text]) => [part, new Wording(text)] as const);
  const given = parts.flatMap(([part, text]) => cluesIn(text, part, COMMAND_PART.test(part) ? "parameter" : "payload"));
  const added = dispatched
    .flatMap((text) => cluesIn(text, "command", "parameter"))
    .filter(({ spellings: [key = ""], role }) => role !== "payload" && !parts.some(([, text]) => text.has(key)));
  const clues = [...given, ...added];
  const everyPart = [...parts, ...dispatched.map((text) => ["command", text] as const)];
  for (const { target } of operations) if (target) markTarget(target, clues, everyPart);
  for (const clue of clues) if (isAddress(clue.text) && clue.text === clue.within.plain) clue.role = "target";

  if (CHANGING_EFFECTS.includes(effect)) chooseTarget(clues);

  const { verb, noun, form } = profileOf(row.tool);
  const verbs = operations.filter((operation) => operation.effect === effect).map((operation) => operation.verb);
  const said = [...(form === "shell" ? [] : [verb]), ...verbs].map(wordsOfName);
  const usual = verb === "delegate" ? DELEGATING : { verbs: [], nouns: [] };
  const firsts = new Set([...said.flatMap((words) => words.slice(0, 1)), ...usual.verbs]);
  const others = new Set([...wordsOfName(noun), ...said.flat(), ...usual.nouns]);
  return {
    clues: distinct(clues),
    verbs: [...firsts],
    nouns: [...others].filter((word) => isTelling(word) && !firsts.has(word)),

    effect,
    operations,
    name: new Wording(row.command ?? `${row.tool} ${row.arguments ?? ""}`),
  };
}

const isTelling = (word: string) => word.length > 2 && !/^(?:all|and|for|from|new|the|with)$/.test(word);

/** A change whose tool names no target is aimed at its most distinctive value. */
function chooseTarget(clues: Clue[]): void {
  if (clues.some(({ role }) => role === "target")) return;
  const whole = clues.filter(
    ({ role, text, within }) => role === "parameter" && text === within.plain.trim() && !isDate(text),
  );
  const [strongest] = whole.sort((a, b) => b.strength - a.strength);
  if (strongest) strongest.role = "target";
}

/** Each string and number, with the path of its key. The items of a list share theirs. */
function valuesIn(root: Json | undefined): [part: string, text: string][] {
  const found: [string, string][] = [];
  const queue: [string, Json | undefined][] = [["", root]];
  for (const [part, value] of queue) {
    if (found.length === MOST_VALUES) break;
    if (value === undefined || value === null || typeof value === "boolean") continue;
    if (typeof value !== "object") found.push([part || "command", String(value)]);
    else if (Array.isArray(value)) for (const item of value) queue.push([part, item]);
    else for (const [key, item] of Object.entries(value)) queue.push([part ? `${part}.${key}` : key, item]);
  }
  return found;
}

/** A target is named in full, as `/srv/app/build` or `file 13`, where the call may have said `build` or `13`. */
function markTarget(target: string, clues: Clue[], parts: readonly (readonly [string, Wording])[]): void {
  const whole = keyOf(wordsOf(target));
  const named = clues.filter(
    ({ role, spellings: [key = ""], text }) =>
      role !== "payload" && (whole.endsWith(key) || (!/\s/.test(text) && key.includes(whole))),
  );
  for (const clue of named) clue.role = "target";
  if (named.length > 0) return;
  const last = target.split(/[\s/]/).at(-1) ?? "";
  const form = [target, last].find((text) => parts.some(([, within]) => within.has(keyOf(wordsOf(text)))));
  const part = parts.find(([, within]) => form && within.has(keyOf(wordsOf(form))));
  if (form && part) clues.push(...valueClues(form, "target", ...part));
}

const ROLE_ORDER = { target: 0, parameter: 1, payload: 2 };

function distinct(clues: Clue[]): Clue[] {
  const seen = new Set<string | undefined>();
  return clues
    .sort((a, b) => ROLE_ORDER[a.role] - ROLE_ORDER[b.role])
    .filter(({ spellings: [key] }) => !seen.has(key) && seen.add(key))
    .slice(0, MOST_CLUES);
}
