import type { Database } from "../query/database.ts";
import { sqlString, sqlStringOrNull } from "../query/sql.ts";
import { mergeRanges, type SeqRange, subtractRanges } from "../verify/ranges.ts";
import { EVERY_EVENT } from "../verify/trust.ts";
import type { Verdict } from "../verify/verdict.ts";

/** What the `integrity` column can say of an event. */
export const INTEGRITY = {
  verified: "Sealed by a known signer, and unchanged since.",
  "unknown-signer": "Unchanged since it was sealed, by a signer that you do not know.",
  unsealed: "No seal covers it yet.",
  adopted: "It lay unsealed for a time, and the recorder cannot vouch for it.",
  withheld: "Its place in the history holds, and some or all of its content is absent.",
  unprotected: "It comes from a format that is not tamper-evident.",
  unproven: "Damage nearby keeps a signature from reaching it.",
  quarantined: "A finding puts it in doubt.",
  checking: "Verification is still running.",
} as const;
export type Integrity = keyof typeof INTEGRITY;

/** Every `seq`, in disjoint ranges. The first entry is what most of a healthy log has. */
export function integrityRanges(verdict: Verdict): [Integrity, SeqRange[]][] {
  const signed = verdict.form === "log" || verdict.form === "bundle";
  const lastSealed = verdict.seals.at(-1)?.lastSeq ?? 0;
  const byPriority: [Integrity, SeqRange[]][] = signed
    ? [
        ["quarantined", verdict.quarantined],
        ["unsealed", verdict.form === "log" ? subtractRanges([[lastSealed + 1, EVERY_EVENT[1]]], verdict.proven) : []],
        ["unproven", subtractRanges([EVERY_EVENT], verdict.proven)],
        ["adopted", verdict.adopted],
        ["withheld", verdict.withheld],
        [verdict.reasons.includes("unknown-signer") ? "unknown-signer" : "verified", [EVERY_EVENT]],
      ]
    : [
        ["quarantined", verdict.quarantined],
        ["unprotected", [EVERY_EVENT]],
      ];
  let taken: SeqRange[] = [];
  return byPriority
    .map(([integrity, ranges]): [Integrity, SeqRange[]] => {
      const own = subtractRanges(ranges, taken);
      taken = mergeRanges([...taken, ...own]);
      return [integrity, own];
    })
    .reverse();
}

function logRow(log: number, file: string, integrity: Integrity, verdict?: Verdict): string {
  const values = [verdict?.logId, file, verdict?.form, verdict?.status, verdict?.signer, integrity].map(
    sqlStringOrNull,
  );
  return `DELETE FROM log_rows WHERE log = ${log}; INSERT INTO log_rows VALUES (${log}, ${values.join()});`;
}

export function markChecking(database: Database, log: number, file: string): Promise<void> {
  return database.run(logRow(log, file, "checking"));
}

/** The log's row holds the usual state and events hold only exceptions, so a healthy log's rows are not touched. */
export function storeVerdict(database: Database, log: number, verdict: Verdict): Promise<void> {
  const [[usual], ...exceptions] = integrityRanges(verdict) as [[Integrity, SeqRange[]], ...[Integrity, SeqRange[]][]];
  const updates = exceptions.flatMap(([integrity, ranges]) =>
    // A row is in doubt if either of its two events is.
    (ranges.length === 0 ? [] : integrity === "quarantined" ? ["seq", "pending_seq"] : ["seq"]).map(
      (column) => `UPDATE event_store SET integrity = ${sqlString(integrity)}
        WHERE id IN (SELECT id FROM event_rows WHERE log = ${log} AND ${within(column, ranges)});`,
    ),
  );
  return database.run(`
    ${logRow(log, verdict.file, usual, verdict)}
    UPDATE event_store SET integrity = NULL WHERE log = ${log} AND integrity IS NOT NULL;
    ${updates.join("\n")}`);
}

/** A balanced tree of comparisons, so that the work for a row grows only with the logarithm of the ranges. */
function within(column: string, ranges: readonly SeqRange[]): string {
  const middle = ranges.length >> 1;
  const [first, last] = ranges[middle] as SeqRange;
  if (ranges.length === 1) return `${column} BETWEEN ${first} AND ${last}`;
  return `CASE WHEN ${column} < ${first} THEN ${within(column, ranges.slice(0, middle))} ELSE ${within(column, ranges.slice(middle))} END`;
}
