import type { Case } from "../case/case.ts";
import { selectFew } from "../query/views.ts";
import { gistOf } from "../workbench/gist.ts";
import { type EventRow, rowsWithIds } from "../workbench/rows.ts";
import { type CallRow, readCalls } from "./calls.ts";
import { classifier } from "./classifier.ts";
import { correctionsOf } from "./corrections.ts";
import type { Effect } from "./operation.ts";
import { type Ending, type Settled, settle } from "./outcome.ts";
import { planGist } from "./plans.ts";
import { textArgument } from "./tool-targets.ts";

/** An event as the activity views show it. */
export interface Entry extends EventRow {
  /** The start of a message. */
  text?: string;
  cut?: boolean;
  /** The agent that wrote a message, if it stands in another's conversation. */
  sender?: string | null;
  call?: { effect: Effect; ending: Ending; corrected: boolean; operations: Settled[] };
}

/** About two screens. The inspector shows the whole of a longer message. */
const TEXT_LENGTH = 6000;
const MOST_OPERATIONS = 50;

/** In the order of the case. Only these calls are classified, so it is quick in a case of any size. */
export async function entriesWithIds(open: Case, ids: readonly number[]): Promise<Entry[]> {
  if (!ids.length) return [];
  const entries = new Map<number, Entry>((await rowsWithIds(open, ids)).map((row) => [row.id, row]));
  const listed = `id IN (${ids.map(Number).join()})`;
  const texts = await open.rows<{ id: number; text: string; cut: boolean }>(`
    SELECT id, sender, left(text, ${TEXT_LENGTH}) AS text, length(text) > ${TEXT_LENGTH} AS cut
    FROM (${selectFew(["id", "sender", "text"], `e.${listed}`)}) WHERE text IS NOT NULL`);
  for (const message of texts) Object.assign(entries.get(message.id) ?? {}, message, { text: asTyped(message.text) });

  const corrections = correctionsOf(open);
  const classify = classifier(corrections);
  for await (const calls of readCalls(open, `e.${listed}`)) {
    for (const call of calls) {
      const entry = entries.get(call.id);
      if (!entry) continue;
      const classified = classify(call);
      const operations = settle(classified.operations.slice(0, MOST_OPERATIONS), call.ending, call.output);
      entry.call = {
        effect: classified.effect,
        ending: call.ending,
        corrected: corrections.has(call.tool),
        operations,
      };
      entry.summary = gist(call, operations) ?? gistOf(entry.summary ?? "");
    }
  }
  return [...entries.values()];
}

const SLASH_COMMAND = /^(?:\s*<command-(name|message|args)>[^<]*<\/command-\1>){2,3}\s*$/;

/** Claude Code stores a slash command as markup. Only a message that holds nothing else is shown as it was typed. */
function asTyped(text: string): string {
  if (!SLASH_COMMAND.test(text)) return text;
  const part = (name: string) => new RegExp(`<command-${name}>([^<]*)`).exec(text)?.[1] ?? "";
  return `${part("name")} ${part("args")}`.trim() || text;
}

/** What tells one call of a tool from another, which is seldom the start of its JSON. */
function gist(call: CallRow, operations: Settled[]): string | undefined {
  const command = call.command ?? textArgument(call.arguments, "command", "cmd", "sql");
  if (command?.includes(" ") && !command.includes("*** Begin Patch")) return command.slice(0, 300);
  const within = `${call.cwd}/`;
  const targets = operations.flatMap(({ kind, target, detail }) => (kind === "host" ? detail : target) ?? []);
  const said =
    planGist(call.arguments) ?? textArgument(call.arguments, "pattern", "query", "description", "subject", "summary");
  const places = targets.map((target) => (target.startsWith(within) ? target.slice(within.length) : target));
  const changes = operations.some(({ effect }) => effect !== "read");
  return [changes && places.length ? undefined : said, ...places].filter(Boolean).join(", ").slice(0, 300) || undefined;
}
