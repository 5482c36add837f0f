import { type BlobKey, BODY_STATES, longColumnOf, spelledDigest } from "../case/tables.ts";
import { BODY_FIELDS, CONTEXT_FIELDS, type Field } from "../format/fields.ts";
import { Kind } from "../format/frame.ts";
import { sqlString } from "./sql.ts";

// DuckDB never drops a join that a query does not use, so each column says which one it needs.

/**
 * Joins the blobs that `event_rows e` names in `key`. DuckDB copies all of `blob_rows` to do so, unless `among`, a
 * condition on `e` alone, says which rows are wanted.
 */
export function joinBlobs(alias: string, key: BlobKey, among?: string): string {
  const blobs = among
    ? `(FROM blob_rows WHERE blob IN (SELECT e.${key} FROM event_rows e WHERE ${among}))`
    : "blob_rows";
  return `LEFT JOIN ${blobs} ${alias} ON ${alias}.blob = e.${key}`;
}

/** The text of the blob that `event_rows e` names in `key`, given that join. */
export const blobText = (alias: string, key: BlobKey): string => `coalesce(e.${longColumnOf(key)}, ${alias}.content)`;

const joinsAmong = (among?: string) => ({
  log: "JOIN log_rows l ON l.log = e.log",
  context: "JOIN context_rows c ON c.context = e.context",
  given: joinBlobs("given", "arguments_blob", among),
  content: joinBlobs("content", "content_blob", among),
  effects: "LEFT JOIN effect_rows ON effect_rows.id = e.id",
  prompts: "LEFT JOIN prompt_rows ON prompt_rows.id = e.id",
  divergence: "LEFT JOIN diverged_rows ON diverged_rows.id = e.id",
  retries: "LEFT JOIN retry_rows ON retry_rows.id = e.id",
});
export type Join = keyof ReturnType<typeof joinsAmong>;

export interface EventColumn {
  name: string;
  /** Over `event_rows e` and the join. */
  sql: string;
  join?: Join;
  /** Its table is filled only when it is wanted. */
  inferred?: true;
  /** It is left out of `*`, which would otherwise have to wait for it. */
  onlyByName?: true;
}

const named = (column: string, names: readonly string[]) =>
  `CASE ${column} ${names.map((name, i) => `WHEN ${i} THEN ${sqlString(name)}`).join(" ")} ELSE 'other' END`;

const stored = (name: string): EventColumn => ({ name, sql: `e.${name}` });

/** The columns whose large values are blobs: the key to them, and the rows for which it holds. */
export const BLOB_COLUMNS: Record<string, { key: BlobKey; join: Join; rows: string } | undefined> = {
  arguments: { key: "arguments_blob", join: "given", rows: "true" },
  output: { key: "content_blob", join: "content", rows: `e.kind <> ${Kind.message}` },
  text: { key: "content_blob", join: "content", rows: `e.kind = ${Kind.message}` },
};

function bodyColumn({ column: name, type }: Field): EventColumn {
  const blob = BLOB_COLUMNS[name];
  if (blob)
    return {
      name,
      join: blob.join,
      sql: `coalesce(e.${name}, CASE WHEN ${blob.rows} THEN ${blobText(blob.join, blob.key)} END)`,
    };
  return type === "hashes"
    ? { name, sql: `list_filter(string_split(e.${name}, ' '), lambda h: h <> '')` }
    : stored(name);
}

export const EVENT_COLUMNS: readonly EventColumn[] = [
  ...["id", "log"].map(stored),
  { name: "log_id", sql: "l.log_id", join: "log" },
  stored("seq"),
  { name: "kind", sql: named("e.kind", Object.keys(Kind)) },
  ...["time", "recorded_at"].map(stored),
  ...BODY_FIELDS.map(bodyColumn),
  ...CONTEXT_FIELDS.map(({ column }): EventColumn => ({ name: column, sql: `c.${column}`, join: "context" })),
  ...["extra", "note"].map(stored),
  { name: "body", sql: named("e.body", BODY_STATES) },
  { name: "hash", sql: spelledDigest("e.hash") },
  stored("pending_seq"),
  { name: "pending_hash", sql: spelledDigest("e.pending_hash") },
  { name: "integrity", sql: "coalesce(e.integrity, l.integrity)", join: "log" },
  { name: "effect", sql: "effect_rows.effect", join: "effects", inferred: true },
  { name: "prompt_id", sql: "prompt_rows.prompt", join: "prompts", inferred: true, onlyByName: true },
  { name: "diverged", sql: "diverged_rows.diverged = 1", join: "divergence", inferred: true, onlyByName: true },
  { name: "retry_of", sql: "retry_rows.retry_of", join: "retries", inferred: true, onlyByName: true },
];

/** These columns of `events`, with only the joins that they need. */
export function selectColumns(columns: readonly EventColumn[], where = "true", among?: string): string {
  const joins = Object.entries(joinsAmong(among)).filter(([join]) => columns.some((column) => column.join === join));
  return `SELECT ${columns.map(({ name, sql }) => `${sql} AS ${name}`).join(", ")}
    FROM event_rows e ${joins.map(([, sql]) => sql).join(" ")} WHERE ${where}`;
}

/** The same by name, for the few rows that meet a condition on `event_rows e`. */
export const selectFew = (names: readonly string[], where: string): string =>
  selectColumns(
    EVENT_COLUMNS.filter(({ name }) => names.includes(name)),
    where,
    where,
  );

const MESSAGE_ONLY = ["speaker", "text", "said_at", "sender"];
const IN_MESSAGES = new Set([
  ...["id", "log", "log_id", "seq", "time", "agent", "agent_name", "session", "speaker", "sender", "text"],
  ...["delegated_by", "source_file", "source_line", "hash", "integrity", "prompt_id"],
]);

/** The views of `event_rows` that users query. */
export const EVENT_VIEWS: Record<string, { rows: string; has(column: string): boolean }> = {
  events: { rows: "true", has: () => true },
  actions: { rows: `e.kind <= ${Kind.pending}`, has: (name) => name !== "note" && !MESSAGE_ONLY.includes(name) },
  messages: { rows: `e.kind = ${Kind.message}`, has: (name) => IN_MESSAGES.has(name) },
};

export function createEventViews(create: string, columns: readonly EventColumn[]): string {
  return Object.entries(EVENT_VIEWS)
    .map(
      ([view, { rows, has }]) =>
        `${create} ${view} AS ${selectColumns(
          columns.filter(({ name }) => has(name)),
          rows,
        )};`,
    )
    .join("\n");
}

/** The catalog's own views leave out what is inferred, so that nothing reads as NULL for not having been worked out. */
export const CREATE_VIEWS = `
  CREATE VIEW logs AS SELECT * EXCLUDE (integrity) FROM log_rows;
  ${createEventViews(
    "CREATE VIEW",
    EVENT_COLUMNS.filter(({ inferred }) => !inferred),
  )}`;
