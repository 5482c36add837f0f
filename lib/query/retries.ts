import { type Call, commandLinesOf } from "../activity/classify.ts";
import { deriveTable, RowWriter, resetTables } from "../activity/derived-table.ts";
import { effectOfName } from "../activity/tool-names.ts";
import { textArgument } from "../activity/tool-targets.ts";
import type { Case } from "../case/case.ts";
import type { TableShape } from "../case/columns.ts";
import { is, or } from "./filter.ts";
import { selectRows } from "./select.ts";
import { canonicalJson, storedJson } from "./stored-json.ts";

/** A reworded retry is looked for among this many later calls of the same tool. An identical one is found anywhere. */
const REWORDED_WITHIN = 5;

/** These columns of a row. */
export type Attempt = { log: number } & Record<
  "session" | "agent" | "tool" | "arguments" | "verdict" | "approval",
  string | null
>;

/** What a call is after, whatever its description, timeout or request for wider permissions. */
function aimOf(tool: string, text: string | null): string {
  const call: Call = { tool, arguments: storedJson(text ?? "") };
  const commands = commandLinesOf(call).map(({ command }) => command);
  const file = effectOfName(tool) === "write" ? textArgument(call.arguments, "file_path", "path") : undefined;
  return canonicalJson(commands.length > 0 ? commands : (file ?? call.arguments ?? null));
}

interface Refusals {
  /** The last refusal of each text of arguments. */
  exact: Map<string | null, number>;
  recent: { aim: string; mark: number; left: number }[];
}

/** Takes calls in the order in which they were made, and holds only the refused ones. */
export class RetryFinder {
  readonly #refusals = new Map<string, Refusals>();

  /** The `mark` that was given with the refused call that this one repeats. */
  next({ log, session, agent, tool, arguments: text, verdict, approval }: Attempt, mark: number): number | undefined {
    const refused = verdict === "DENY" || approval === "REJECTED";
    if (tool === null || (!refused && this.#refusals.size === 0)) return undefined;
    const caller = JSON.stringify([log, session, agent, tool]);
    if (refused && !this.#refusals.has(caller)) this.#refusals.set(caller, { exact: new Map(), recent: [] });
    const known = this.#refusals.get(caller);
    if (!known) return undefined;
    known.recent = known.recent.filter((refusal) => refusal.left-- > 0);
    const aim = refused || known.recent.length > 0 ? aimOf(tool, text) : "";
    const repeated = known.recent.findLast((refusal) => refusal.aim === aim)?.mark ?? known.exact.get(text);
    if (refused) {
      known.exact.set(text, mark);
      known.recent.push({ aim, mark, left: REWORDED_WITHIN });
    }
    return repeated;
  }
}

const RETRY_IDS: TableShape = {
  name: "retry_ids",
  columns: [
    ["id", "INTEGER"],
    ["refused_id", "INTEGER"],
  ],
};

const REFUSED = or(is("verdict", "DENY"), is("approval", "REJECTED"));

const CALLER = ["session", "agent", "tool"];

/** The only calls that can change what `RetryFinder` says. */
const CANDIDATES = or(
  REFUSED,
  { type: "preceded", within: { count: REWORDED_WITHIN, unit: "events" }, of: REFUSED, same: CALLER },
  { type: "preceded", of: REFUSED, same: [...CALLER, "arguments"] },
);

export const ensureRetries = (open: Case): Promise<void> =>
  deriveTable(open, "retries", async () => {
    await resetTables(open, RETRY_IDS);
    const database = await open.database;
    const columns = ["id", "log", ...CALLER, "arguments", "verdict", "approval"];
    const calls = await open.rows<Attempt & { id: number }>(await selectRows(open, CANDIDATES, columns));
    const finder = new RetryFinder();
    const rows = new RowWriter(open, RETRY_IDS);
    for (const call of calls.sort((a, b) => a.id - b.id)) {
      const refused = finder.next(call, call.id);
      if (refused !== undefined) rows.add(call.id, refused);
    }
    await rows.flush();
    await database.run(`CREATE OR REPLACE TABLE retry_rows AS
      SELECT r.id, refused_id, e.seq AS retry_of FROM retry_ids r JOIN event_rows e ON e.id = refused_id`);
  });
