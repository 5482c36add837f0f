import type { Case } from "../case/case.ts";
import type { Codes, MirroredCode } from "../case/mirror.ts";
import { RowSet } from "../case/row-set.ts";
import { Kind } from "../format/frame.ts";
import { EVERYTHING, type Value } from "./filter.ts";
import { indexedSql, isShared } from "./indexed-source.ts";
import { Recent } from "./recent.ts";

/** A column as a small number for each row. */
export interface CodedColumn {
  /** By `id`. */
  codes: Codes;
  /** By code, as text. Several codes may have the same. */
  values: Value[];
}

const KINDS = Object.keys(Kind);

/** The values that the mirror's numbers stand for, from code 1 on. */
const NUMBERED: Record<string, (open: Case) => Value[]> = {
  kind: () => Array.from({ length: 256 }, (_, kind) => KINDS[kind] ?? "other"),
  failed: () => ["false", "true"],
  log: ({ exhibits }) => Array.from({ length: (exhibits.at(-1)?.log ?? 0) + 1 }, (_, log) => `${log}`),
};

/** Whether the column is coded without a scan of the database's rows. */
export const isCoded = (open: Case, name: string): boolean =>
  isShared(name) || name === "integrity" || name in NUMBERED || open.mirror.labels.has(name);

const recent = new Recent<CodedColumn>(32);

export function codedColumn(open: Case, name: string): Promise<CodedColumn> {
  return recent.get(open, name, async () => {
    const { codes, labels } = open.mirror;
    const own = labels.get(name)?.keys() ?? (NUMBERED[name] && [null, ...NUMBERED[name](open)]);
    if (own)
      return { codes: codes[name as MirroredCode], values: Array.from(own, (value) => value?.toString() ?? null) };
    if (isShared(name)) return { codes: codes.context, values: await valuesBy(open, "context", name, "context_rows") };
    if (name !== "integrity") return codedAmong(open, name, await indexedSql(open, EVERYTHING, ["id", name]));
    const usual = { codes: codes.log, values: await valuesBy(open, "log", name, "log_rows") };
    return regroup(open, usual, name, "FROM event_store");
  });
}

/** The values by the mirror's code for `key`. */
async function valuesBy(open: Case, key: string, name: string, table: string): Promise<Value[]> {
  const found = await (await open.database).table(`SELECT ${key} + 1, ${name} FROM ${table}`);
  const [codes, texts] = [found.getChildAt(0).toArray() as Int32Array, found.getChildAt(1).toArray() as Value[]];
  const values = new Array<Value>(codes.reduce((most, code) => Math.max(most, code + 1), 1)).fill(null);
  for (const [i, code] of codes.entries()) values[code] = texts[i] as Value;
  return values;
}

/** The column for the rows that the query `source` gives, and NULL for all others. */
export const codedAmong = (open: Case, name: string, source: string): Promise<CodedColumn> =>
  regroup(open, { codes: new Int32Array(open.mirror.size), values: [null] }, name, source);

/** Gives new codes to the rows that have a value in `source`. */
async function regroup(open: Case, column: CodedColumn, name: string, source: string): Promise<CodedColumn> {
  const groups = await open.rows<{ value: string; ids: Int32Array }>(`
    SELECT CAST(${name} AS VARCHAR) AS value, list(id) AS ids FROM (${source}) WHERE ${name} IS NOT NULL GROUP BY ${name}`);
  if (groups.length === 0) return column;
  const [codes, values] = [new Int32Array(column.codes), [...column.values]];
  for (const { value, ids } of groups) {
    for (const id of ids) codes[id] = values.length;
    values.push(value);
  }
  return { codes, values };
}

/** By code: a number that is the same for equal values, and 0 for NULL. `distinct` has the value of each such number. */
export function classesOf({ values }: CodedColumn): { classes: Int32Array; distinct: Value[] } {
  const known = new Map<Value, number>([[null, 0]]);
  const classes = Int32Array.from(values, (value) => known.get(value) ?? known.set(value, known.size).size - 1);
  return { classes, distinct: [...known.keys()] };
}

/** The rows whose value passes the test. */
export async function rowsPassing(open: Case, name: string, test: (value: Value) => boolean): Promise<RowSet> {
  const { codes, values } = await codedColumn(open, name);
  const passes = new Uint8Array(values.map((value) => +test(value)));
  return passes.includes(1) ? RowSet.passing(codes, passes).and(open.mirror.rows) : RowSet.of(0);
}
