import type { Database } from "../query/database.ts";
import { among, sqlString, sqlStringOrNull } from "../query/sql.ts";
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

type LogRow = { log: number; file: string; integrity: Integrity; verdict?: Verdict };

function replaceLogs(rows: readonly LogRow[]): string {
  const tuples = rows.map(({ log, file, integrity, verdict }) => {
    const values = [verdict?.logId, file, verdict?.form, verdict?.status, verdict?.signer, integrity];
    return `(${log}, ${values.map(sqlStringOrNull).join()})`;
  });
  return `DELETE FROM log_rows WHERE ${inLogs(rows)}; INSERT INTO log_rows VALUES ${tuples.join()};`;
}

const inLogs = (rows: readonly { log: number }[]) =>
  among(
    "log",
    rows.map(({ log }) => log),
  );

export function markChecking(database: Database, log: number, file: string): Promise<void> {
  return database.run(replaceLogs([{ log, file, integrity: "checking" }]));
}

/**
 * A log's row holds its usual state and events hold only exceptions, so a healthy log's rows are not touched. However
 * many logs there are, in the order of `log`, it takes a few statements.
 */
export async function storeVerdicts(
  database: Database,
  judged: readonly { log: number; verdict: Verdict }[],
): Promise<void> {
  if (judged.length === 0) return;
  const exceptions = new Map<Integrity, { log: number; ranges: SeqRange[] }[]>();
  const rows = judged.map(({ log, verdict }): LogRow => {
    const [[usual], ...others] = integrityRanges(verdict) as [[Integrity, SeqRange[]], ...[Integrity, SeqRange[]][]];
    for (const [integrity, ranges] of others) {
      if (!exceptions.has(integrity)) exceptions.set(integrity, []);
      if (ranges.length > 0) exceptions.get(integrity)?.push({ log, ranges });
    }
    return { log, file: verdict.file, integrity: usual, verdict };
  });
  // A row is in doubt if either of its two events is, whatever else holds of it. So that comes last.
  const updates = [...exceptions]
    .filter(([, logs]) => logs.length > 0)
    .sort(([a], [b]) => Number(a === "quarantined") - Number(b === "quarantined"))
    .flatMap(([integrity, logs]) =>
      (integrity === "quarantined" ? ["seq", "pending_seq"] : ["seq"]).map((column) => {
        const holds = searched(
          "log",
          logs,
          ({ log }) => log,
          ({ ranges }) => within(column, ranges),
        );
        return `UPDATE event_store SET integrity = ${sqlString(integrity)}
          WHERE id IN (SELECT id FROM event_rows WHERE ${inLogs(logs)} AND ${holds});`;
      }),
    );
  await database.run(`
    ${replaceLogs(rows)}
    UPDATE event_store SET integrity = NULL WHERE ${inLogs(rows)} AND integrity IS NOT NULL;
    ${updates.join("\n")}`);
}

const within = (column: string, ranges: readonly SeqRange[]) =>
  searched(
    column,
    ranges,
    ([first]) => first,
    ([first, last]) => `${column} BETWEEN ${first} AND ${last}`,
  );

/** A balanced tree of comparisons over sorted items, so that the work for a row grows only with their logarithm. */
function searched<Item>(
  column: string,
  items: readonly Item[],
  startOf: (item: Item) => number,
  test: (item: Item) => string,
): string {
  const middle = items.length >> 1;
  if (items.length === 1) return test(items[0] as Item);
  const [below, above] = [items.slice(0, middle), items.slice(middle)].map((half) =>
    searched(column, half, startOf, test),
  );
  return `CASE WHEN ${column} < ${startOf(items[middle] as Item)} THEN ${below} ELSE ${above} END`;
}
