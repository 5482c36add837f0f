import { BODY_FIELDS, CONTEXT_FIELDS, type Field, type FieldType } from "../format/fields.ts";
import { among } from "../query/sql.ts";
import { type ColumnShape, createTable, type SqlType, type TableShape } from "./columns.ts";

// The tables that opening fills. Users and views read `lib/query/views.ts`, which joins them.

const SQL_TYPES: Record<FieldType, SqlType> = {
  text: "VARCHAR",
  json: "VARCHAR",
  choice: "VARCHAR",
  hash: "VARCHAR",
  /** With a space between them. */
  hashes: "VARCHAR",
  integer: "BIGINT",
  number: "DOUBLE",
  boolean: "BOOLEAN",
  time: "TIMESTAMP",
};

const columnOf = (field: Field) => [field.column, SQL_TYPES[field.type]] as const;

export const BODY_STATES = ["readable", "opaque", "withheld", "locked", "unreadable"] as const;

/** Where one of these holds a single SHA-256, as most do, it is stored as 32 bytes in a column of its own. */
export const HASH_COLUMNS = BODY_FIELDS.filter(({ type }) => type.startsWith("hash")).map(({ column }) => column);

export const digestColumnOf = (column: string): string => `${column}_digest`;

export const spelledDigest = (bytes: string): string => `'0x' || lower(hex(${bytes}))`;

/** The blob that holds a large `arguments`, and the one that holds a large `output` or `text`. */
export const BLOB_KEYS = ["arguments_blob", "content_blob"] as const;
export type BlobKey = (typeof BLOB_KEYS)[number];

/**
 * Most blobs serve one event, and stand in its row, in this column. Any other use finds its text in `blob_rows`, which
 * so stays small: DuckDB copies the whole of a table to join it.
 */
export const longColumnOf = (key: BlobKey): string => `${key}_text`;

const OPTIONAL: readonly ColumnShape[] = [
  ["time", "TIMESTAMP"],
  ["recorded_at", "TIMESTAMP"],
  ["pending_seq", "BIGINT"],
  ["pending_hash", "BLOB"],
  ...BLOB_KEYS.flatMap((key) => [[key, "INTEGER"] as const, [longColumnOf(key), "VARCHAR"] as const]),
  ["extra", "VARCHAR"],
  ["note", "VARCHAR"],
  ...BODY_FIELDS.map(columnOf),
  ...HASH_COLUMNS.map((column) => [digestColumnOf(column), "BLOB"] as const),
];

/**
 * A row for each event, except that a pending event and the action that completes it share one. It is read through the
 * view `event_rows`.
 */
export const EVENT_STORE: TableShape = {
  name: "event_store",
  columns: [
    // Rises through the case in the order in which calls were made, with gaps.
    ["id", "INTEGER"],
    ["log", "INTEGER"],
    ["context", "INTEGER"],
    ["seq", "BIGINT"],
    ["kind", "UTINYINT"],
    // A place in BODY_STATES.
    ["body", "UTINYINT"],
    ["hash", "BLOB"],
    // Only where it is not that of the log's row.
    ["integrity", "VARCHAR"],
  ],
  optional: OPTIONAL,
};

/** Gives `event_store` these optional columns, and makes `event_rows`, which has every column, and hashes as text. */
export function widenEvents(optional: readonly ColumnShape[]): string {
  const stored = ([name, type]: ColumnShape) => (optional.some(([has]) => has === name) ? name : `NULL::${type}`);
  const shown = (column: ColumnShape) =>
    HASH_COLUMNS.includes(column[0])
      ? `coalesce(${spelledDigest(stored([digestColumnOf(column[0]), "BLOB"]))}, ${stored(column)})`
      : stored(column);
  const columns = [
    ...EVENT_STORE.columns.map(([name]) => name),
    ...OPTIONAL.map((column) => `${shown(column)} AS ${column[0]}`),
    ...HASH_COLUMNS.map((name) => `${stored([name, "VARCHAR"])} AS ${name}_text`),
  ];
  return `${optional.map((column) => `ALTER TABLE event_store ADD COLUMN IF NOT EXISTS ${column.join(" ")};`).join("")}
    CREATE OR REPLACE VIEW event_rows AS SELECT ${columns.join(", ")} FROM event_store;`;
}

/** Context 0 has every field NULL, so that each event has a row to join. */
export const CONTEXT_ROWS: TableShape = {
  name: "context_rows",
  columns: [["context", "INTEGER"], ["log", "INTEGER"], ...CONTEXT_FIELDS.map(columnOf)],
};

export const BLOB_ROWS: TableShape = {
  name: "blob_rows",
  columns: [
    ["blob", "INTEGER"],
    ["log", "INTEGER"],
    ["content", "VARCHAR"],
  ],
};

/** Blobs that stand in an event's row, and that a later event has used too. */
export const REPEATED_BLOBS: TableShape = { name: "repeated_blobs", columns: [["blob", "INTEGER"]] };

export const SHARE_REPEATED_BLOBS = `${BLOB_KEYS.map(
  (key) => `INSERT INTO blob_rows SELECT ${key}, log, ${longColumnOf(key)} FROM event_rows
    WHERE ${longColumnOf(key)} IS NOT NULL AND ${key} IN (FROM repeated_blobs);`,
).join("")} DELETE FROM repeated_blobs;`;

export const LOG_ROWS: TableShape = {
  name: "log_rows",
  columns: [
    ["log", "INTEGER"],
    ["log_id", "VARCHAR"],
    ["file", "VARCHAR"],
    ["form", "VARCHAR"],
    ["status", "VARCHAR"],
    ["signer", "VARCHAR"],
    ["integrity", "VARCHAR"],
  ],
};

const TABLES = [EVENT_STORE, CONTEXT_ROWS, BLOB_ROWS, LOG_ROWS];

export const CREATE_TABLES = [...TABLES, REPEATED_BLOBS].map(createTable).join("") + widenEvents([]);

export const deleteLogs = (logs: Iterable<number>): string =>
  TABLES.map(({ name }) => `DELETE FROM ${name} WHERE ${among("log", logs)};`).join("");
