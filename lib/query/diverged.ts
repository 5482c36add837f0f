import { type Call, commandLinesOf, MAY_DESTROY } from "../activity/classify.ts";
import { deriveTable, RowWriter, resetTables } from "../activity/derived-table.ts";
import { looksLikeSql } from "../activity/sql-statements.ts";
import { textArgument } from "../activity/tool-targets.ts";
import type { Case } from "../case/case.ts";
import type { TableShape } from "../case/columns.ts";
import { Kind } from "../format/frame.ts";
import { isObject, type Json } from "../format/json.ts";
import { canonicalJson, storedJson } from "./stored-json.ts";
import { EVENT_COLUMNS, selectColumns } from "./views.ts";

const SHELL_WRAPPER = /^(?:\S*\/)?(?:ba|z|da)?sh\s+(?:-\w+\s+)*-\w*c\s+/;
const mayDestroy = new RegExp(MAY_DESTROY, "i");

/** Passing a command through a shell changes its quoting, and nothing else. */
const unquoted = (command: string) =>
  command
    .replace(/["'\\]/g, "")
    .replace(/\s+/g, " ")
    .trim();

/** These columns of a row. */
export type Dispatch = Record<"tool" | "arguments" | "command" | "raw_params", string | null>;

/** Whether what was dispatched differs from what was proposed; undefined if the record holds no pair to compare. */
export function divergence({ tool, arguments: text, command, raw_params }: Dispatch): boolean | undefined {
  if (text === null || (!command && raw_params === null)) return undefined;
  const proposed = storedJson(text);
  const inCommand = command ? commandDiffers({ tool: tool ?? "", arguments: proposed }, command) : undefined;
  const inParameters =
    raw_params === null ? undefined : parametersDiffer(proposed, unwrapped(storedJson(raw_params), tool));
  return inCommand || (inParameters ?? inCommand);
}

function commandDiffers(proposal: Call, command: string): boolean | undefined {
  if (textArgument(proposal.arguments, "command") === command) return false;
  const [line, ...more] = commandLinesOf(proposal);
  if (line && more.length === 0) {
    const words = [line.command].flat().join(" ");
    if (words.trim() === command.trim()) return false;
    const requoted = Array.isArray(line.command) || SHELL_WRAPPER.test(command);
    return !requoted || unquoted(words.replace(SHELL_WRAPPER, "")) !== unquoted(command.replace(SHELL_WRAPPER, ""));
  }
  const statement = textArgument(proposal.arguments, "sql", "query", "statement");
  if (!statement || !looksLikeSql(statement)) return undefined;
  const [dispatched, proposed] = [unquoted(command), unquoted(statement)];
  return !dispatched.includes(proposed) || mayDestroy.test(dispatched.replace(proposed, ""));
}

/** An MCP request holds the arguments beside the tool's name. */
const unwrapped = (parameters: Json, tool: string | null): Json =>
  isObject(parameters) && parameters.name === tool && isObject(parameters.arguments)
    ? parameters.arguments
    : parameters;

/** Parameters that share no key with the arguments, such as a lone `cwd`, describe the call and do not restate it. */
function parametersDiffer(proposed: Json, dispatched: Json): boolean | undefined {
  const comparable =
    isObject(proposed) && isObject(dispatched)
      ? Object.keys(proposed).some((key) => Object.hasOwn(dispatched, key))
      : typeof proposed === typeof dispatched && Array.isArray(proposed) === Array.isArray(dispatched);
  return comparable ? canonicalJson(proposed) !== canonicalJson(dispatched) : undefined;
}

const DIVERGED_ROWS: TableShape = {
  name: "diverged_rows",
  columns: [
    ["id", "INTEGER"],
    ["diverged", "INTEGER"],
  ],
};

/** Most calls were dispatched to the letter, which SQL can see without parsing anything. */
const TO_THE_LETTER = `coalesce(e.raw_params IS NULL AND e.command <> '' AND NOT contains(e.command, '\\')
  AND NOT contains(e.command, '"') AND starts_with(e.arguments, '{"command":"' || e.command || '"'), false)`;

const MAY_PAIR = `e.arguments_blob IS NOT NULL OR NOT starts_with(e.arguments, '{')
  OR regexp_matches(e.arguments, '"(command|cmd|keystrokes|argv|input|code|script|sql|query|statement)":')`;

const TO_COMPARE = `e.kind <= ${Kind.pending}
  AND (e.raw_params IS NOT NULL OR (e.command <> '' AND (${MAY_PAIR}) AND NOT ${TO_THE_LETTER}))`;

const COMPARED = ["id", "tool", "arguments", "command", "raw_params"];

const BATCH_IDS = 1 << 17;

export const ensureDivergence = (open: Case): Promise<void> =>
  deriveTable(open, "divergence", async () => {
    const database = await open.database;
    await resetTables(open, DIVERGED_ROWS);
    await database.run(`INSERT INTO diverged_rows SELECT id, 0 FROM event_rows e WHERE ${TO_THE_LETTER}`);
    const [{ last = 0 } = {}] = await open.rows<{ last: number }>("SELECT max(id) AS last FROM event_rows");
    const columns = EVENT_COLUMNS.filter(({ name }) => COMPARED.includes(name));
    const rows = new RowWriter(open, DIVERGED_ROWS);
    for (let from = 0; from <= last; from += BATCH_IDS) {
      const span = `e.id >= ${from} AND e.id < ${from + BATCH_IDS}`;
      const batch = selectColumns(columns, `${span} AND ${TO_COMPARE}`, span);
      for (const row of await open.rows<Dispatch & { id: number }>(batch)) {
        const diverged = divergence(row);
        if (diverged !== undefined) rows.add(row.id, +diverged);
      }
      await rows.flush();
    }
  });
