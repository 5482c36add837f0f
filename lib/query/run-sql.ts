import type { Case } from "../case/case.ts";
import { AfrError, messageOf } from "../format/error.ts";
import type { Json } from "../format/json.ts";
import { type Database, inPlainWords } from "./database.ts";
import { infer } from "./derived.ts";
import { exactRows, readableType } from "./exact-values.ts";
import { defineMacrosFor } from "./json-macros.ts";
import { sqlString } from "./sql.ts";
import { createEventViews, EVENT_COLUMNS, type EventColumn } from "./views.ts";

export interface SqlColumn {
  name: string;
  type: string;
}

export interface SqlBatch {
  columns: SqlColumn[];
  rows: Json[][];
}

/** A mistake in a user's SQL. */
export class SqlError extends AfrError {
  /** `at` is its place in their text, if DuckDB names one. */
  constructor(
    message: string,
    readonly at: number | undefined,
  ) {
    super(message);
  }
}

const NOT_JOINED = "afr: a column was left out of the view";

export interface SqlOptions {
  signal?: AbortSignal | undefined;
  /** The most rows to give. */
  limit?: number | undefined;
}

/**
 * A user's query, a batch at a time; there is at least one. It runs on a connection of its own, as a subquery in a
 * read-only transaction, so it can change nothing.
 *
 * On that connection `events`, `actions` and `messages` join only the tables of the columns that the text names. The
 * others raise an error if they turn out to be read, as through `*`, and the query is then run again with them.
 */
export async function* runSql(open: Case, sql: string, options: SqlOptions = {}): AsyncGenerator<SqlBatch> {
  const words = new Set(sql.toLowerCase().match(/\w+/g));
  const joins = new Set(EVENT_COLUMNS.filter(({ name }) => words.has(name)).map(({ join }) => join));
  const whole = EVENT_COLUMNS.filter(({ join, onlyByName }) => !onlyByName || joins.has(join));
  const lean = whole.map((column) => (!column.join || joins.has(column.join) ? column : standIn(column)));
  await infer(open, words);
  await defineMacrosFor(open, sql);
  try {
    // Not streamed, so that the error comes before any row.
    yield* attempt(open, sql, lean, false, options);
  } catch (error) {
    if (!messageOf(error).includes(NOT_JOINED)) throw error;
    await infer(
      open,
      whole.map(({ name }) => name),
    );
    yield* attempt(open, sql, whole, true, options);
  }
}

const standIn = ({ name }: EventColumn): EventColumn => ({
  name,
  sql: `CAST(error(${sqlString(NOT_JOINED)} || e.id) AS VARCHAR)`,
});

async function* attempt(
  open: Case,
  sql: string,
  shown: EventColumn[],
  streamed: boolean,
  { signal, limit }: SqlOptions,
) {
  const database = await (await open.database).connect();
  try {
    await database.run(`${createEventViews("CREATE TEMP VIEW", shown)} BEGIN TRANSACTION READ ONLY;`);
    const query = `query(${sqlString(sql)})`;
    const columns = await database
      .rows<SqlColumn>(`SELECT column_name AS name, column_type AS type FROM (DESCRIBE FROM ${query})`)
      .catch(async (error) => Promise.reject(await placed(database, sql, error)));
    const list = columns.map(({ type }, i) =>
      readableType(type) === type ? `#${i + 1}` : `CAST(#${i + 1} AS ${readableType(type)})`,
    );
    const readable = `SELECT ${list.join(", ")} FROM ${query}${limit === undefined ? "" : ` LIMIT ${limit}`}`;
    for await (const stream of batchesOf(database, readable, streamed, signal))
      yield { columns, rows: exactRows(stream) };
  } catch (error) {
    signal?.throwIfAborted();
    throw error instanceof SqlError ? error : new SqlError(withoutExcerpt(messageOf(inPlainWords(error))), undefined);
  } finally {
    await database.connection.close();
  }
}

/** Arrow streams, the first with no rows. A pending query works in slices, between which it can be dropped. */
async function* batchesOf(database: Database, sql: string, streamed: boolean, signal: AbortSignal | undefined) {
  const { engine } = database;
  const id = database.connection.useUnsafe((_, own) => own);
  let schema = await engine.startPendingQuery(id, sql, streamed);
  for (; schema === null; schema = await engine.pollPendingQuery(id)) signal?.throwIfAborted();
  yield [schema];
  for (;;) {
    signal?.throwIfAborted();
    const batch = await engine.fetchQueryResults(id);
    if (batch?.length === 0) return;
    if (batch) yield [schema, batch];
  }
}

const withoutExcerpt = (message: string) => message.replace(/\s*\n\nLINE \d+: .*/s, "");

/** DuckDB gives no place inside `query()`. Preparing the bare text runs nothing, and fails at the same place. */
async function placed(database: Database, sql: string, error: unknown): Promise<SqlError> {
  const message = withoutExcerpt(messageOf(error));
  if (message.includes("Expected a single SELECT")) {
    return new SqlError(
      "Only one query that reads can be run: SELECT, FROM, WITH, DESCRIBE, SUMMARIZE or SHOW.",
      undefined,
    );
  }
  await database.run("ROLLBACK");
  const again = await database.connection.prepare(sql).then(() => "", messageOf);
  const [, prefix = "", line = "", excerpt = "", indent] =
    /\n\n(LINE (\d+): (?:\.\.\.)?)(.*?)(?:\.\.\.)?\n( *)\^$/.exec(again) ?? [];
  if (indent === undefined) return new SqlError(message, undefined);
  const lineStart = sql.split("\n", Number(line) - 1).reduce((length, before) => length + before.length + 1, 0);
  const at = Math.max(lineStart, sql.indexOf(excerpt, lineStart)) + indent.length - prefix.length;
  return new SqlError(message, Math.min(Math.max(at, 0), sql.length));
}
