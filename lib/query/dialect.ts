import type { JsonPath } from "./filter.ts";
import type { FilterField } from "./filter-fields.ts";
import { spelledKey } from "./json-patterns.ts";
import { escapePattern } from "./pattern.ts";
import { sqlString } from "./sql.ts";

/** SQL for a condition on the value that is passed in. NULL counts as false. */
export type Test = (value: string) => string;

/** What differs between the engines that a filter compiles for. Everything else is SQL that both read alike. */
export interface Dialect {
  string(text: string): string;
  time(milliseconds: number): string;
  milliseconds(time: string): string;
  /** Any of the texts, whatever its letter case. */
  contains(value: string, ...texts: string[]): string;
  startsWith(value: string, text: string): string;
  endsWith(value: string, text: string): string;
  matches(value: string, pattern: string): string;
  any(list: string, test: Test): string;
  /** The text of what the path leads to: a string without its quotes, and anything else as JSON. */
  follow(json: string, path: JsonPath): string;
  /** JSON with its escapes undone, and other text as it is. */
  readable(json: string): string;
  lastRecorded(value: string): string;
  /** Whether one of a field's many values passes the test. */
  some(field: FilterField, test: Test): string;
  /** A query for `agent` and all that it delegated to, from a query for `agent` and `delegated_by`. */
  delegates(agent: string, pairs: string): string;
  /** A query for the ids that those of `seeds` lead to. */
  downstream(seeds: string): string;
}

function follow(json: string, path: JsonPath): string {
  const [first] = path;
  if (first === undefined) return json;
  const value = path.reduce<string>(
    (inner, step) =>
      typeof step === "number" ? `json_item(${inner}, ${step})` : `json_get(${inner}, ${sqlString(spelledKey(step))})`,
    `json_checked(${json})`,
  );
  const sign = typeof first === "string" ? `"${spelledKey(first)}"` : "[";
  return `CASE WHEN contains(${json}, ${sqlString(sign)}) THEN ${value} END`;
}

export const DUCKDB: Dialect = {
  string: sqlString,
  time: (milliseconds) =>
    milliseconds >= 0 && milliseconds < Date.UTC(10_000, 0)
      ? `TIMESTAMP '${new Date(milliseconds).toISOString().slice(0, -1).replace("T", " ")}'`
      : `epoch_ms(${milliseconds})`,
  milliseconds: (time) => `epoch_ms(${time})`,
  contains: (value, ...texts) =>
    texts.length === 1 && texts[0]?.toLowerCase() === texts[0]?.toUpperCase()
      ? `contains(${value}, ${sqlString(texts.join())})`
      : `regexp_matches(${value}, ${sqlString(texts.map(escapePattern).join("|"))}, 'i')`,
  startsWith: (value, text) => `starts_with(${value}, ${sqlString(text)})`,
  endsWith: (value, text) => `ends_with(${value}, ${sqlString(text)})`,
  matches: (value, pattern) => `regexp_matches(${value}, ${sqlString(pattern)})`,
  any: (list, test) => `len(list_filter(${list}, lambda item: ${test("item")})) > 0`,
  follow,
  readable: (json) => `json_readable(${json})`,
  lastRecorded: (value) => `lag(${value} IGNORE NULLS)`,
  some: ({ many }, test) =>
    `id IN (SELECT id FROM ${many?.table} WHERE ${many?.rows ? `${many.rows} AND ` : ""}${test(`${many?.column}`)})`,
  delegates: (agent, pairs) =>
    `WITH RECURSIVE pairs AS MATERIALIZED (${pairs}), reached(agent) AS (SELECT ${agent} ` +
    "UNION SELECT pairs.agent FROM pairs JOIN reached ON delegated_by = reached.agent) SELECT agent FROM reached",
  downstream: (seeds) =>
    `WITH RECURSIVE reached(id) AS (SELECT target FROM edges WHERE source IN (${seeds}) ` +
    "UNION SELECT target FROM edges JOIN reached ON source = reached.id) SELECT id FROM reached",
};
