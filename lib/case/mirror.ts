import { fromHex, sameBytes } from "../format/bytes.ts";
import { BODY_FIELDS } from "../format/fields.ts";
import { HASH_SIZE } from "../format/sha256.ts";
import type { ColumnBuilder, TableBuilder } from "./columns.ts";
import { resized } from "./resized.ts";
import { RowSet } from "./row-set.ts";
import { digestColumnOf } from "./tables.ts";
import type { Hint, TextChunk } from "./text-chunk.ts";

/** Columns with few values, held as numbers. The numbers of those in `LABELS` are places in `Mirror.labels`. */
const LABELS = ["tool", "verdict", "rule", "approval", "approver", "speaker", "exit_code"] as const;
const NUMBERS = ["log", "context", "kind", "failed"] as const;

type Label = string | number | null;

export type MirroredCode = (typeof LABELS)[number] | (typeof NUMBERS)[number];

/** By `id`, and widened when a code needs it. */
export type Codes = Uint16Array | Int32Array;

export const MIRRORED_TEXTS: readonly string[] = [
  ...BODY_FIELDS.filter(
    ({ type, column }) => ["text", "json"].includes(type) && !LABELS.some((label) => label === column),
  ).map(({ column }) => column),
  "extra",
  "note",
];

/** Who read a document is asked far more often than anything about another hash. */
export const MIRRORED_HASH = "retrieval_hashes";

/** In bytes. Past the first, a copy would crowd out DuckDB; past the second, a pattern could exhaust its stack. */
const MOST_TEXT = 300e6;
const LONGEST_VALUE = 2e6;

interface TextBatch {
  number: number;
  ids: Int32Array;
  texts: Map<string, TextChunk>;
  /** The digests of `MIRRORED_HASH` end to end, and the id that has each. */
  documents: { digests: Uint8Array; ids: Int32Array };
}

/**
 * The worker's copy of the columns that each click scans. DuckDB-WASM takes 15 ms to read a million strings and 100 ms
 * to try a pattern on them; these take a tenth of that. It holds the rows that the database has committed, by `id`.
 */
export class Mirror {
  /** One more than the highest id. The arrays may be longer. */
  size = 0;
  /** The ids that have a row. */
  rows = RowSet.of(0);
  /** In milliseconds, and NaN for a row with no time. */
  times = new Float64Array(0);
  /** One more than the value or its place, and 0 for NULL. */
  readonly codes = Object.fromEntries([...LABELS, ...NUMBERS].map((name) => [name, new Uint16Array(0)])) as Record<
    MirroredCode,
    Codes
  >;
  /** Each label's code. */
  readonly labels = new Map<string, Map<Label, number>>(LABELS.map((name) => [name, new Map([[null, 0]])]));
  /** The stored columns in which some row has had a value. */
  readonly filled = new Set<string>();
  /** The number of the batch that has the row. A completed call moves to a later batch. */
  #batchOf = new Int32Array(0);
  #batches: TextBatch[] | undefined = [];
  #batchesMade = 0;
  #textSize = 0;

  /** False once the case's text is too large to copy. */
  get hasTexts(): boolean {
    return this.#batches !== undefined;
  }

  /** Copies the batch that `table` holds. The result adds its rows, and is called when the database has committed them. */
  stage(table: TableBuilder, count: number): () => void {
    const ids = new Int32Array(table.column("id").numbers(count));
    this.#reserve(ids.reduce((most, id) => Math.max(most, id + 1), this.size));
    scatter(table.column("time").numbers(count), 0, ids, this.times);
    for (const name of NUMBERS) this.#store(name, table.column(name).numbers(count), 1, ids);
    for (const name of LABELS) this.#store(name, this.#code(name, table.column(name), count), 0, ids);

    const filled = table.columns.filter(({ isEmpty }) => !isEmpty);
    for (const { name } of filled) this.filled.add(name);
    const copied = filled.filter(({ name }) => MIRRORED_TEXTS.includes(name) || name === MIRRORED_HASH);
    this.#textSize += copied.reduce((sum, { data }) => sum + data.length, 0);
    if (this.#textSize > MOST_TEXT || copied.some(({ longest }) => longest > LONGEST_VALUE)) this.#batches = undefined;
    const texts = new Map(this.#batches && copied.map((column) => [column.name, column.texts(count)]));
    const retrieved = table.column(digestColumnOf(MIRRORED_HASH));
    const documents = { digests: retrieved.data.written.slice(), ids: ids.filter((_, row) => retrieved.has(row)) };

    return () => {
      const number = ++this.#batchesMade;
      for (const id of ids) this.#batchOf[id] = number;
      this.rows = this.rows.or(RowSet.of(this.size, ids));
      this.#batches?.push({ number, ids, texts, documents });
    };
  }

  drop(log: number): void {
    const dropped = new Uint8Array(log + 2).fill(1, log + 1);
    const going = RowSet.passing(this.codes.log, dropped);
    this.rows = this.rows.without(going);
    for (const id of going.ids()) this.#batchOf[id] = 0;
    this.#batches = this.#batches?.filter(({ ids }) => ids.some((id) => this.rows.has(id)));
  }

  /** Visits a column's values as `TextChunk.scan` does. */
  scan(column: string, hint: Hint | undefined, visit: (value: string, id: number) => void): void {
    for (const { number, ids, texts } of this.#batches ?? []) {
      texts.get(column)?.scan(hint, (value, row) => {
        const id = ids[row] as number;
        if (this.#batchOf[id] === number) visit(value, id);
      });
    }
  }

  /** Visits a column's values in these rows. */
  read(column: string, rows: RowSet, visit: (value: string, id: number) => void): void {
    for (const { number, ids, texts } of this.#batches ?? []) {
      const chunk = texts.get(column);
      for (let row = 0; chunk && row < ids.length; row++) {
        const id = ids[row] as number;
        const value = rows.has(id) && this.#batchOf[id] === number ? chunk.at(row) : null;
        if (value !== null) visit(value, id);
      }
    }
  }

  /** The rows that list this SHA-256 among their retrieved documents, alone or with others. */
  retrieving(hash: string): RowSet {
    const [rows, digest] = [RowSet.of(this.size), fromHex(hash)];
    this.scan(
      MIRRORED_HASH,
      (text, from) => text.indexOf(hash, from),
      (list, id) => list.split(" ").includes(hash) && rows.add(id),
    );
    for (const { number, documents } of this.#batches ?? []) {
      const { digests, ids } = documents;
      for (let i = 0; i < ids.length; i++) {
        if (digests[i * HASH_SIZE] !== digest[0] || !sameBytes(digests, i * HASH_SIZE, digest, 0, HASH_SIZE)) continue;
        if (this.#batchOf[ids[i] as number] === number) rows.add(ids[i] as number);
      }
    }
    return rows;
  }

  #code(name: string, column: ColumnBuilder, rows: number): Float64Array {
    const known = this.labels.get(name) as Map<Label, number>;
    const codes = new Float64Array(rows);
    if (column.isEmpty) return codes;
    const values = column.type === "VARCHAR" ? column.texts(rows) : column.numbers(rows);
    for (let row = 0; row < rows; row++) {
      const value = values.at(row) as Label;
      const label = Number.isNaN(value) ? null : value;
      codes[row] = known.get(label) ?? known.set(label, known.size).size - 1;
    }
    return codes;
  }

  #store(name: MirroredCode, values: Float64Array, shift: number, ids: Int32Array): void {
    if (this.codes[name] instanceof Uint16Array && overflows(values, shift))
      this.codes[name] = new Int32Array(this.codes[name]);
    scatter(values, shift, ids, this.codes[name]);
  }

  #reserve(size: number): void {
    this.size = size;
    if (size <= this.times.length) return;
    const room = Math.ceil(size * 1.25);
    this.times = resized(this.times, room);
    this.#batchOf = resized(this.#batchOf, room);
    for (const name of [...LABELS, ...NUMBERS]) this.codes[name] = resized(this.codes[name], room);
  }
}

function overflows(values: Float64Array, shift: number): boolean {
  for (let row = 0; row < values.length; row++) if ((values[row] as number) + shift > 0xffff) return true;
  return false;
}

/** NaN, which stands for NULL, becomes 0 in an array of integers. */
function scatter(values: Float64Array, shift: number, ids: Int32Array, byId: Codes | Float64Array): void {
  for (let row = 0; row < ids.length; row++) byId[ids[row] as number] = (values[row] as number) + shift;
}
