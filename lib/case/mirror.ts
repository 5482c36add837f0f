import { BODY_FIELDS } from "../format/fields.ts";
import type { TableBuilder } from "./columns.ts";
import { RowSet } from "./row-set.ts";
import type { TextChunk } from "./text-chunk.ts";

/** Columns with few values, held as numbers. The numbers of those in `LABELS` are places in `Mirror.labels`. */
const LABELS = ["tool", "verdict", "rule", "approval", "approver", "speaker"] as const;
const NUMBERS = ["log", "context", "kind", "failed"] as const;

export type MirroredCode = (typeof LABELS)[number] | (typeof NUMBERS)[number];

export const MIRRORED_TEXTS: readonly string[] = [
  ...BODY_FIELDS.filter(
    ({ type, column }) => ["text", "json"].includes(type) && !LABELS.some((label) => label === column),
  ).map(({ column }) => column),
  "extra",
  "note",
];

/** In bytes. Past the first, a copy would crowd out DuckDB; past the second, a pattern could exhaust its stack. */
const MOST_TEXT = 300e6;
const LONGEST_VALUE = 2e6;

interface TextBatch {
  log: number;
  number: number;
  ids: Int32Array;
  texts: Map<string, TextChunk>;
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
  readonly codes = Object.fromEntries([...LABELS, ...NUMBERS].map((name) => [name, new Int32Array(0)])) as Record<
    MirroredCode,
    Int32Array
  >;
  /** Each label's code. */
  readonly labels = new Map<string, Map<string | null, number>>(LABELS.map((name) => [name, new Map([[null, 0]])]));
  /** The stored columns in which some row has had a value. */
  readonly filled = new Set<string>();
  /** The number of the batch that has the row. A completed call moves to a later batch. */
  #batchOf = new Int32Array(0);
  #batches: TextBatch[] | undefined = [];
  #batchesMade = 0;
  #textLength = 0;

  /** False once the case's text is too large to copy. */
  get hasTexts(): boolean {
    return this.#batches !== undefined;
  }

  /** Copies the batch that `table` holds. The result adds it, and is called when the database has committed it. */
  stage(table: TableBuilder, rows: number): () => void {
    const ids = Int32Array.from(table.column("id").numbers(rows));
    const times = table.column("time").numbers(rows);
    const filled = table.columns.filter(({ isEmpty }) => !isEmpty).map(({ name }) => name);
    const codes = [
      ...NUMBERS.map((name) => [name, table.column(name).numbers(rows), 1] as const),
      ...LABELS.map((name) => [name, this.#code(name, table.column(name).texts(rows), rows), 0] as const),
    ];
    const copied = table.columns.filter(({ name, isEmpty }) => !isEmpty && MIRRORED_TEXTS.includes(name));
    this.#textLength += copied.reduce((sum, { data }) => sum + data.length, 0);
    if (this.#textLength > MOST_TEXT || copied.some(({ longest }) => longest > LONGEST_VALUE))
      this.#batches = undefined;
    const texts = new Map(this.#batches && copied.map((column) => [column.name, column.texts(rows)]));

    return () => {
      const number = ++this.#batchesMade;
      this.#reserve(ids.reduce((most, id) => Math.max(most, id + 1), this.size));
      scatter(times, 0, ids, this.times);
      for (const [name, values, shift] of codes) scatter(values, shift, ids, this.codes[name]);
      for (const id of ids) this.#batchOf[id] = number;
      this.rows = this.rows.or(RowSet.of(this.size, ids));
      for (const name of filled) this.filled.add(name);
      this.#batches?.push({ log: (this.codes.log[ids[0] as number] as number) - 1, number, ids, texts });
    };
  }

  drop(log: number): void {
    const dropped = new Uint8Array(log + 2).fill(1, log + 1);
    this.rows = this.rows.without(RowSet.passing(this.codes.log, dropped));
    this.#batches = this.#batches?.filter((batch) => batch.log !== log);
  }

  /** Visits a column's values as `TextChunk.scan` does. */
  scan(column: string, hint: RegExp | undefined, visit: (value: string, id: number) => void): void {
    for (const { number, ids, texts } of this.#batches ?? []) {
      texts.get(column)?.scan(hint, (value, row) => {
        const id = ids[row] as number;
        if (this.#batchOf[id] === number) visit(value, id);
      });
    }
  }

  #code(name: string, texts: TextChunk, rows: number): Float64Array {
    const known = this.labels.get(name) as Map<string | null, number>;
    const codes = new Float64Array(rows);
    for (let row = 0; row < rows; row++) {
      const label = texts.at(row);
      codes[row] = known.get(label) ?? known.set(label, known.size).size - 1;
    }
    return codes;
  }

  #reserve(size: number): void {
    this.size = size;
    if (size <= this.times.length) return;
    const room = Math.ceil(size * 1.25);
    this.times = copyInto(new Float64Array(room), this.times);
    this.#batchOf = copyInto(new Int32Array(room), this.#batchOf);
    for (const name of [...LABELS, ...NUMBERS]) this.codes[name] = copyInto(new Int32Array(room), this.codes[name]);
  }
}

/** NaN, which stands for NULL, becomes 0 in an array of integers. */
function scatter(values: Float64Array, shift: number, ids: Int32Array, byId: Int32Array | Float64Array): void {
  for (let row = 0; row < ids.length; row++) byId[ids[row] as number] = (values[row] as number) + shift;
}

function copyInto<Numbers extends Int32Array | Float64Array>(larger: Numbers, from: Numbers): Numbers {
  larger.set(from);
  return larger;
}
