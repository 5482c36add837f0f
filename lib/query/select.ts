import { RowWriter, resetTables } from "../activity/derived-table.ts";
import type { Case } from "../case/case.ts";
import { EVERYTHING, type Filter, nodesOf } from "./filter.ts";
import { indexedSql } from "./indexed-source.ts";
import { rowsMatching } from "./matches.ts";
import { Recent } from "./recent.ts";

const recentIds = new Recent<Int32Array>(8);
const recentTables = new Recent<string>(32, async (open, table) => (await open.database).run(`DROP TABLE ${table}`));
let tablesMade = 0;

/**
 * SQL for these columns of the events that match, in no particular order, to be used as a subquery. It is much faster
 * than the `events` view, and what it infers has been worked out by the time that it is returned.
 */
export async function selectRows(open: Case, filter: Filter, columns: readonly string[] = ["id"]): Promise<string> {
  // A costly filter has usually been answered already, for the table.
  if (isCostly(filter)) return indexedSql(open, EVERYTHING, columns, { among: await keep(open, filter) });
  return indexedSql(open, filter, columns);
}

/** In the order of the case. The array is shared, and must not be changed. */
export function matchingIds(open: Case, filter: Filter): Promise<Int32Array> {
  return recentIds.get(open, JSON.stringify(filter), async () => (await rowsMatching(open, filter)).ids());
}

export const countRows = async (open: Case, filter: Filter): Promise<number> => (await rowsMatching(open, filter)).size;

function isCostly(filter: Filter): boolean {
  return nodesOf(filter).some((node) =>
    node.type === "compare"
      ? node.path !== undefined || node.operator === "contains" || node.operator === "matches"
      : !["and", "or", "not"].includes(node.type),
  );
}

/** The name of a table of the matching ids. */
function keep(open: Case, filter: Filter): Promise<string> {
  return recentTables.get(open, JSON.stringify(filter), async () => {
    const shape = { name: `matches_${tablesMade++}`, columns: [["id", "INTEGER"]] } as const;
    const rows = new RowWriter(open, shape);
    for (const id of (await rowsMatching(open, filter)).ids()) rows.add(id);
    await resetTables(open, shape);
    await rows.flush();
    return shape.name;
  });
}
