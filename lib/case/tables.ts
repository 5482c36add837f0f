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

const OPTIONAL: readonly ColumnShape[] = [
  ["time", "TIMESTAMP"],
  ["recorded_at", "TIMESTAMP"],
  ["pending_seq", "BIGINT"],
  ["pending_hash", "BLOB"],
  // A large `arguments`, and a large `output` or `text`, stand in blob_rows.
  ["arguments_blob", "INTEGER"],
  ["content_blob", "INTEGER"],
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

export const CREATE_TABLES = TABLES.map(createTable).join("") + widenEvents([]);

export const deleteLogs = (logs: Iterable<number>): string =>
  TABLES.map(({ name }) => `DELETE FROM ${name} WHERE ${among("log", logs)};`).join("");
