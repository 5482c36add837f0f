import { transfer } from "comlink";
import type { Case } from "../case/case.ts";
import type { Integrity } from "../case/integrity.ts";
import type { BODY_STATES } from "../case/tables.ts";
import type { Kind } from "../format/frame.ts";
import { SEARCHED_JSON, SEARCHED_TEXT } from "../query/compile-tests.ts";
import { parseFilter } from "../query/filter-parse.ts";
import { matchingIds } from "../query/select.ts";
import { among, sqlString } from "../query/sql.ts";
import { selectFew } from "../query/views.ts";
import { gistOf } from "./gist.ts";

/** What a line of the table shows. Long text is cut short. */
export interface EventRow {
  id: number;
  log: number;
  seq: number;
  /** Of the pending event with which the call began. It gives the row its place. */
  pendingSeq: number | null;
  /** The hash that casework goes by. */
  key: string;
  kind: keyof typeof Kind | "other";
  body: (typeof BODY_STATES)[number];
  time: number | null;
  agent: string | null;
  tool: string | null;
  speaker: string | null;
  summary: string | null;
  /** Around a search hit, wherever in the event that is. */
  excerpt: string | null;
  verdict: string | null;
  approval: string | null;
  exitCode: number | null;
  failed: boolean | null;
  integrity: Integrity;
}

const SHOWN_LENGTH = 400;
/** How much of a text an excerpt shows before the hit. */
const LEAD_IN = 12;

const cut = (text: string) => `left(${text}, ${SHOWN_LENGTH})`;

/** Stands between the fields of an event when they are searched as one text. */
const FIELD_BREAK = "chr(31)";

/** The text around the first place where one of the terms stands, within the field that has it. */
function excerptSql(terms: readonly string[]): string {
  const excerpts = terms.map((term) => {
    const at = `strpos(lower(searched), lower(${sqlString(term)}))`;
    const before = `split_part(right(left(searched, ${at} - 1), ${LEAD_IN}), ${FIELD_BREAK}, -1)`;
    const after = `split_part(substr(searched, ${at}, ${SHOWN_LENGTH}), ${FIELD_BREAK}, 1)`;
    return `CASE WHEN ${at} > 0 THEN '…' || ${before} || ${after} END`;
  });
  return `coalesce(${[...excerpts, "NULL::VARCHAR"].join()})`;
}

const SHOWN_COLUMNS =
  "id log seq pending_seq hash pending_hash kind body time agent agent_name tool speaker command arguments text note verdict approval exit_code failed integrity".split(
    " ",
  );

/** In the order of the case. With search `terms`, each row has an excerpt that shows a hit. */
export async function rowsWithIds(
  open: Case,
  ids: readonly number[],
  terms: readonly string[] = [],
): Promise<EventRow[]> {
  if (ids.length === 0) return [];
  const searched = terms.length > 0 ? [...SEARCHED_JSON, ...SEARCHED_TEXT] : [];
  const source = selectFew([...SHOWN_COLUMNS, ...searched], among("e.id", ids.map(Number)));
  const rows = await open.rows<EventRow & { json: boolean }>(`
    SELECT id, log, seq, pending_seq AS pendingSeq, coalesce(pending_hash, hash) AS key, kind, body, time,
      ${cut("coalesce(agent_name, agent)")} AS agent, ${cut("tool")} AS tool, speaker,
      ${cut("coalesce(command, text, arguments, note)")} AS summary, coalesce(command, text) IS NULL AS json,
      ${excerptSql(terms)} AS excerpt, verdict, approval, exit_code AS exitCode, failed, integrity
    FROM (SELECT *, concat_ws(${FIELD_BREAK}, ${[...searched, "NULL"].join()}) AS searched FROM (${source})) ORDER BY id`);
  return rows.map(({ json, ...row }) => (json && row.summary ? { ...row, summary: gistOf(row.summary) } : row));
}

/** The ids of the rows that match the filter's text, in order. */
export async function listRows(open: Case, filter: string): Promise<Int32Array> {
  // A copy, since it is handed over to the page.
  const ids = (await matchingIds(open, parseFilter(filter))).slice();
  return transfer(ids, [ids.buffer]);
}

/** The rows that casework under these hashes belongs to. */
export async function rowsWithKeys(open: Case, keys: readonly string[]): Promise<EventRow[]> {
  if (keys.length === 0) return [];
  const hashes = keys.map((key) => `unhex(${sqlString(key.slice(2))})`);
  const found = await open.rows<{ id: number }>(
    `SELECT id FROM event_rows WHERE coalesce(pending_hash, hash) IN (${hashes.join()})`,
  );
  return rowsWithIds(
    open,
    found.map(({ id }) => id),
  );
}

/** The row of a log's event, or the nearest to where a missing one would stand. Null if the log has no rows. */
export async function rowNearSeq(open: Case, log: number, seq: number): Promise<number | null> {
  const distance = `least(abs(seq - ${Number(seq)}), abs(pending_seq - ${Number(seq)}))`;
  const [row] = await open.rows<{ id: number }>(
    `SELECT id FROM event_rows WHERE log = ${Number(log)} ORDER BY ${distance}, id DESC LIMIT 1`,
  );
  return row?.id ?? null;
}
