import type { Case } from "../case/case.ts";
import { RowSet } from "../case/row-set.ts";
import { BODY_STATES, digestColumnOf, HASH_COLUMNS, longColumnOf } from "../case/tables.ts";
import { AfrError } from "../format/error.ts";
import { Kind } from "../format/frame.ts";
import { allOf, anyOf, Scope, type Source } from "./compile.ts";
import { infer } from "./derived.ts";
import { DUCKDB, type Test } from "./dialect.ts";
import type { Comparison, Filter } from "./filter.ts";
import { findField } from "./filter-fields.ts";
import { defineMacrosFor } from "./json-macros.ts";
import { type Stored, storedHashTest } from "./stored-hashes.ts";
import { BLOB_COLUMNS, EVENT_COLUMNS, type EventColumn, selectColumns } from "./views.ts";

/** Each is a join, and the time to plan a query grows much faster than their number. */
const MOST_LOOKUPS = 80;

type StoredTest = (comparison: Comparison, stored: Stored) => string | undefined;

const asCode =
  (names: readonly string[]): StoredTest =>
  ({ field, values }, stored) => {
    const codes = values.map((value) => names.indexOf(value as string));
    return codes.includes(-1) ? undefined : anyOf(codes.map((code) => `${stored.name(field)} = ${code}`));
  };

const STORED_TESTS: Record<string, StoredTest | undefined> = {
  kind: asCode(Object.keys(Kind)),
  body: asCode(BODY_STATES),
  ...Object.fromEntries(["hash", "pending_hash", ...HASH_COLUMNS].map((name) => [name, storedHashTest])),
};

const STORED = [
  ...Object.keys(STORED_TESTS),
  ...HASH_COLUMNS.flatMap((name) => [digestColumnOf(name), `${name}_text`]),
];

const COLUMNS: EventColumn[] = [
  ...EVENT_COLUMNS,
  { name: "context", sql: "e.context" },
  ...STORED.map((name) => ({ name: `stored_${name}`, sql: `e.${name}` })),
  ...Object.entries(BLOB_COLUMNS).flatMap(([name, blob]) => [
    { name: `short_${name}`, sql: `e.${name}` },
    { name: `long_${name}`, sql: `CASE WHEN ${blob?.rows} THEN e.${blob && longColumnOf(blob.key)} END` },
    { name: `blob_of_${name}`, sql: `CASE WHEN ${blob?.rows} THEN e.${blob?.key} END` },
  ]),
];

export const isShared = (name: string) => COLUMNS.some((column) => column.name === name && column.join === "context");

/**
 * `events` as the index stores it. It gives the same rows as the view, but joins only what is asked for, and tests each
 * context and blob once, however many events share it.
 */
class IndexedSource implements Source {
  /** Every column that the SQL made so far has used. */
  readonly used = new Set<string>();

  constructor(
    private readonly filled: ReadonlySet<string>,
    private readonly mirrored: readonly string[],
  ) {}

  events(names: ReadonlySet<string>): string {
    return `(${selectColumns(this.#columns(new Set(["id", ...names])))})`;
  }

  test(names: readonly string[], test: Test, used: Set<string>): string {
    const use = (name: string) => {
      used.add(name);
      return name;
    };
    const shared = names.filter(isShared).map(test);
    const own = names.filter((name) => !isShared(name));
    const columns = own
      .filter((name) => !this.mirrored.includes(name))
      .map((name) => use(BLOB_COLUMNS[name] ? `short_${name}` : name));
    const large = own.filter((name) => BLOB_COLUMNS[name]);
    columns.push(...large.map((name) => use(`long_${name}`)));
    const blobs = large.map((name) => use(`blob_of_${name}`));
    return anyOf([
      // The optimiser knows which columns are empty, and then does not read them at all.
      ...columns.map((column) => (columns.length > 1 ? `(${column} IS NOT NULL AND ${test(column)})` : test(column))),
      ...blobs.map((key) => `${key} IN (SELECT blob FROM blob_rows WHERE ${test("content")})`),
      ...(shared.length > 0 ? [`${use("context")} IN (SELECT context FROM context_rows WHERE ${anyOf(shared)})`] : []),
    ]);
  }

  quicker(comparison: Comparison, used: Set<string>): string | undefined {
    return STORED_TESTS[comparison.field]?.(comparison, {
      name(column) {
        used.add(`stored_${column}`);
        return `stored_${column}`;
      },
      isFilled: (column) => this.filled.has(column),
    });
  }

  #columns(names: ReadonlySet<string>): EventColumn[] {
    for (const name of names) this.used.add(name);
    return COLUMNS.filter(({ name }) => names.has(name));
  }
}

interface Narrowing {
  /** A table of the only ids that may match. */
  among?: string | undefined;
  /** Columns that are tested by other means. Their blobs are still tested here. */
  mirrored?: readonly string[];
}

/** SQL for these columns of the matching events. What it infers has been worked out by the time that it is returned. */
export async function indexedSql(
  open: Case,
  filter: Filter,
  columns: readonly string[],
  { among, mirrored = [] }: Narrowing = {},
): Promise<string> {
  const source = new IndexedSource(open.mirror.filled, mirrored);
  const scope = new Scope(DUCKDB, source);
  const where = allOf([scope.condition(filter), ...(among ? [`${scope.columns("id")} IN (FROM ${among})`] : [])]);
  const sql = scope.select(scope.columns(...new Set(columns)), where);
  if ((sql.match(/ IN \(SELECT /g)?.length ?? 0) > MOST_LOOKUPS) {
    throw new AfrError(
      'This filter has too many separate conditions to run. Those on one field that are joined by "or" count as one.',
    );
  }
  await infer(
    open,
    [...source.used].map((name) => findField(name)?.many?.table ?? name),
  );
  await defineMacrosFor(open, sql);
  return sql;
}

/** The ids that a query gives. */
export async function queriedRows(open: Case, sql: string): Promise<RowSet> {
  const found = await (await open.database).table(sql);
  return RowSet.of(open.mirror.size, found.getChildAt(0).toArray() as Int32Array);
}
