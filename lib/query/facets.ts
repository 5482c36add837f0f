import type { Case } from "../case/case.ts";
import type { Codes } from "../case/mirror.ts";
import { isObject, type Json } from "../format/json.ts";
import { codedColumn } from "./coded-columns.ts";
import { infer } from "./derived.ts";
import { DUCKDB } from "./dialect.ts";
import { withoutFacet } from "./facet-choice.ts";
import { and, type Comparison, compare, type Filter, is, type JsonPath, not, type Value } from "./filter.ts";
import { filterField } from "./filter-fields.ts";
import { formatSubject } from "./filter-format.ts";
import { defineMacrosFor } from "./json-macros.ts";
import { matchingIds, selectRows } from "./select.ts";
import { storedJson } from "./stored-json.ts";

export interface ValueCount {
  value: Value;
  count: number;
}

type Subject = Pick<Comparison, "field" | "path">;

/** A longer value is of no use in a list, and would be cut short there. */
const LONGEST_SUGGESTION = 300;
const MOST_FACET_VALUES = 200;

/** The commonest values among the matching events, of those that hold the text `typed`. */
export async function countValues(
  open: Case,
  filter: Filter,
  subject: Subject,
  typed: string,
  most: number,
): Promise<ValueCount[]> {
  const { type } = filterField(subject.field);
  const text = type === "time" ? "strftime(value, '%Y-%m-%dT%H:%M:%S.%gZ')" : "CAST(value AS VARCHAR)";
  return open.rows<ValueCount>(`
    FROM (SELECT ${text} AS value, count FROM (SELECT value, count(*) AS count FROM (${await valuesOf(open, filter, subject)}) GROUP BY value))
    WHERE ${typed ? DUCKDB.contains("value", typed) : "true"} AND coalesce(strlen(value), 0) <= ${LONGEST_SUGGESTION}
    ORDER BY count DESC, value LIMIT ${most}`);
}

async function valuesOf(open: Case, filter: Filter, { field, path = [] }: Subject): Promise<string> {
  const { name, type, many } = filterField(field);
  if (many) {
    await infer(open, [many.table]);
    return `SELECT DISTINCT id, ${many.column} AS value FROM ${many.table} WHERE ${many.rows ?? "true"} AND id IN (${await selectRows(open, filter)})`;
  }
  const value = type === "hashes" ? `unnest(list_distinct(${name}))` : DUCKDB.follow(name, path);
  await defineMacrosFor(open, value);
  return `SELECT ${value} AS value FROM (${await selectRows(open, filter, [name])})`;
}

/** Each field's values among the events that match every condition but those on that field, so that its other values stay on offer. */
export async function facetsOf(open: Case, filter: Filter, fields: string[]): Promise<Record<string, ValueCount[]>> {
  // The fields of a context have the same codes, so one pass serves them all.
  const tallies: { ids: Int32Array; codes: Codes; byCode: Int32Array }[] = [];
  const facets = fields.map(async (field) => {
    const [{ codes, values }, ids] = await Promise.all([
      codedColumn(open, filterField(field).name),
      matchingIds(open, withoutFacet(filter, field)),
    ]);
    const byCode =
      tallies.find((done) => done.ids === ids && done.codes === codes)?.byCode ?? tally(ids, codes, values.length);
    tallies.push({ ids, codes, byCode });
    return [field, ranked(byCode, values).slice(0, MOST_FACET_VALUES)];
  });
  return Object.fromEntries(await Promise.all(facets));
}

function tally(ids: Int32Array, codes: Codes, count: number): Int32Array {
  const byCode = new Int32Array(count);
  // Neighbours mostly have the same code, so whole runs are counted.
  let [code, start] = [0, 0];
  for (let i = 0; i < ids.length; i++) {
    const next = codes[ids[i] as number] as number;
    if (next === code) continue;
    (byCode[code] as number) += i - start;
    code = next;
    start = i;
  }
  (byCode[code] as number) += ids.length - start;
  return byCode;
}

function ranked(byCode: Int32Array, values: Value[]): ValueCount[] {
  const counts = new Map<Value, number>();
  values.forEach((value, code) => {
    if (byCode[code]) counts.set(value, (counts.get(value) ?? 0) + byCode[code]);
  });
  return [...counts]
    .map(([value, count]) => ({ value, count }))
    .sort((a, b) => b.count - a.count || `${a.value}`.localeCompare(`${b.value}`));
}

const PATH_SAMPLE = 2000;
const PATH_DEPTH = 3;

/** The paths into a JSON field, commonest first, from a sample of the matching events. */
export async function suggestPaths(open: Case, filter: Filter, field: string): Promise<string[]> {
  const { name } = filterField(field);
  const ids = await selectRows(open, and(filter, not(is(name, null))));
  const sample = await open.rows<{ id: number }>(
    `SELECT id FROM (${ids}) USING SAMPLE reservoir(${PATH_SAMPLE} ROWS) REPEATABLE (1)`,
  );
  const texts = await selectRows(open, compare("id", "=", ...sample.map(({ id }) => id)), [name]);
  const counts = new Map<string, number>();
  for (const row of await open.rows<Record<string, string>>(texts)) {
    for (const path of pathsIn(storedJson(row[name] ?? ""), [])) {
      const spelled = formatSubject({ field: name, path });
      counts.set(spelled, (counts.get(spelled) ?? 0) + 1);
    }
  }
  return [...counts].sort(([, a], [, b]) => b - a).map(([spelled]) => spelled);
}

function pathsIn(value: Json, path: JsonPath): JsonPath[] {
  const children: [string | number, Json][] = isObject(value)
    ? Object.entries(value).slice(0, 50)
    : Array.isArray(value)
      ? [...value.slice(0, 1).entries()]
      : [];
  if (children.length === 0 || path.length === PATH_DEPTH) return path.length > 0 ? [path] : [];
  return children.flatMap(([step, child]) => pathsIn(child, [...path, step]));
}
