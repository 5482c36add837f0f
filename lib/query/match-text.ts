import { RowWriter, resetTables } from "../activity/derived-table.ts";
import type { Case } from "../case/case.ts";
import { RowSet } from "../case/row-set.ts";
import type { Hint } from "../case/text-chunk.ts";
import { isCoded, rowsPassing } from "./coded-columns.ts";
import { unescapedPart } from "./compile-tests.ts";
import { DUCKDB } from "./dialect.ts";
import type { Comparison } from "./filter.ts";
import { filterField, WHOLE_NUMERAL } from "./filter-fields.ts";
import { queriedRows } from "./indexed-source.ts";
import { follower, readable } from "./json-follow.ts";
import { spelledKey } from "./json-patterns.ts";
import { escapePattern } from "./pattern.ts";

/** A comparison's values are all present here. With none, it asks whether anything is recorded. */
export type TextCondition = Pick<Comparison, "operator" | "path"> & { texts: string[] };

const anyPattern = (texts: string[], flags: string) => new RegExp(texts.map(escapePattern).join("|"), flags);

const ORDERS: Record<string, (a: number, b: number) => boolean> = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

function textTest({ operator, texts }: TextCondition): (value: string) => boolean {
  const [text] = texts;
  if (text === undefined) return () => true;
  if (operator === "starts with") return (value) => value.startsWith(text);
  if (operator === "ends with") return (value) => value.endsWith(text);
  const order = ORDERS[operator];
  if (order) return (value) => WHOLE_NUMERAL.test(value) && order(Number(value), Number(text));
  if (operator === "=") return (value) => texts.includes(value);
  const pattern = anyPattern(texts, "iu");
  return (value) => pattern.test(value);
}

/** As `compile-tests.ts` has it in SQL. */
function storedTest(condition: TextCondition, isJson: boolean): (stored: string) => boolean {
  const test = textTest(condition);
  if (condition.path) {
    const follow = follower(condition.path);
    return (json) => {
      const value = follow(json);
      return value !== undefined && test(value);
    };
  }
  if (!isJson || condition.operator === "=") return test;
  const copied = condition.texts.filter((text) => text.includes("\\"));
  const asCopied = textTest({ ...condition, texts: copied });
  return (json) => test(readable(json)) || (copied.length > 0 && asCopied(json));
}

function finderOf(texts: string[], anyCase: boolean): Hint {
  const [only = ""] = texts;
  if (texts.length === 1 && !anyCase) return (text, from) => text.indexOf(only, from);
  const pattern = anyPattern(texts, anyCase ? "giu" : "gu");
  return (text, from) => {
    pattern.lastIndex = from;
    return pattern.exec(text)?.index ?? -1;
  };
}

/** Finds text that the stored form of every passing value holds. */
function hintOf({ operator, texts, path }: TextCondition): Hint | undefined {
  const parts = operator in ORDERS ? [] : texts.map(unescapedPart);
  if (parts.length > 0 && !parts.includes("")) return finderOf(parts, operator === "contains");
  const [key] = path ?? [];
  // Quotes are so common that a search which starts with one is slow.
  return typeof key === "string" ? finderOf([`${spelledKey(key)}"`], false) : undefined;
}

/** The rows for which the worker's own copy of one of these columns meets the condition. Blobs are not in that copy. */
export async function mirroredMatches(
  open: Case,
  columns: readonly string[],
  condition: TextCondition,
): Promise<RowSet> {
  let rows = RowSet.of(open.mirror.size);
  const hint = hintOf(condition);
  for (const name of columns) {
    const test = storedTest(condition, filterField(name).type === "json");
    if (isCoded(open, name)) rows = rows.or(await rowsPassing(open, name, (value) => value !== null && test(value)));
    else
      open.mirror.scan(name, hint, (value, id) => {
        if (!rows.has(id) && test(value)) rows.add(id);
      });
  }
  return rows;
}

let tablesMade = 0;

/**
 * The same for `matches`, along a path or in a few rows. RE2's patterns are not JavaScript's, so the values go to DuckDB,
 * which takes far longer to find them itself.
 */
export async function patternMatches(
  open: Case,
  column: string,
  { texts, path }: TextCondition,
  within?: RowSet,
): Promise<RowSet> {
  const shape = {
    name: `followed_${tablesMade++}`,
    columns: [
      ["id", "INTEGER"],
      ["value", "VARCHAR"],
    ],
  } as const;
  const [follow, values, database] = [follower(path ?? []), new RowWriter(open, shape), await open.database];
  const add = (stored: string, id: number) => {
    const value = follow(stored);
    if (value !== undefined) values.add(id, value);
  };
  if (within) open.mirror.read(column, within, add);
  else open.mirror.scan(column, hintOf({ operator: "=", texts: [], path }), add);
  await resetTables(open, shape);
  try {
    await values.flush();
    return await queriedRows(open, `SELECT id FROM ${shape.name} WHERE ${DUCKDB.matches("value", texts.join())}`);
  } finally {
    await database.run(`DROP TABLE ${shape.name}`);
  }
}
