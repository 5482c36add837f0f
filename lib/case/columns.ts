import {
  Batch,
  binary,
  bool,
  Column,
  type DataType,
  float64,
  int32,
  int64,
  TimeUnit,
  tableFromColumns,
  tableToIPC,
  timestamp,
  uint8,
  utf8,
} from "@uwdata/flechette";
import { NO_BYTES, viewOf } from "../format/bytes.ts";
import { CborWriter } from "../format/cbor-writer.ts";
import { TextChunk } from "./text-chunk.ts";

/** DuckDB commits a whole row group as it is, and copies any fewer rows a second time. */
export const ROW_GROUP_ROWS = 122_880;

export const BATCH_ROWS = ROW_GROUP_ROWS / 8;

const ARROW_TYPES = {
  VARCHAR: utf8(),
  BLOB: binary(),
  UTINYINT: uint8(),
  INTEGER: int32(),
  BIGINT: int64(),
  DOUBLE: float64(),
  BOOLEAN: bool(),
  TIMESTAMP: timestamp(TimeUnit.MICROSECOND),
} satisfies Record<string, DataType>;

export type SqlType = keyof typeof ARROW_TYPES;

const LONGEST_LOOPED = 128;

const bitAt = (bits: Uint8Array, row: number) => ((bits[row >> 3] as number) >> (row & 7)) & 1;

/** One Arrow column, filled in place. Rows are set in order, and a row that is passed over is NULL. */
export class ColumnBuilder {
  /** The bytes of a VARCHAR or BLOB column. Append a value here, then call `endBytes`. */
  readonly data = new CborWriter(0);
  readonly #valid = new Uint8Array(BATCH_ROWS / 8);
  readonly #words: Int32Array;
  readonly #bytes: Uint8Array;
  readonly #doubles: Float64Array;
  #viewed: Uint8Array = NO_BYTES;
  #view: DataView = new DataView(NO_BYTES.buffer);
  #present = 0;
  /** The rows whose end offset has been written. */
  #ended = 0;

  constructor(
    readonly name: string,
    readonly type: SqlType,
  ) {
    const wide = type === "BIGINT" || type === "TIMESTAMP" || type === "DOUBLE";
    const buffer = new ArrayBuffer((wide ? 8 : 4) * BATCH_ROWS + 8);
    this.#words = new Int32Array(buffer);
    this.#bytes = new Uint8Array(buffer);
    this.#doubles = new Float64Array(buffer);
  }

  setBytes(row: number, bytes: Uint8Array): void {
    this.data.raw(bytes);
    this.endBytes(row);
  }

  /** From a window of the file. Such copies are a third of the work of opening, so they go four bytes at a time. */
  setSlice(row: number, window: Uint8Array, start: number, end: number): void {
    const { data } = this;
    if (end - start > LONGEST_LOOPED || end + 4 > window.length) data.raw(window, start, end);
    else {
      const at = data.reserve(end - start + 4) - start;
      if (data.buffer !== this.#viewed) [this.#viewed, this.#view] = [data.buffer, new DataView(data.buffer.buffer)];
      const from = viewOf(window);
      const to = this.#view;
      for (let i = start; i < end; i += 4) to.setInt32(at + i, from.getInt32(i, true), true);
      data.length -= 4;
    }
    this.endBytes(row);
  }

  setText(row: number, text: string | undefined): void {
    if (text === undefined) return;
    this.data.utf8(text);
    this.endBytes(row);
  }

  endBytes(row: number): void {
    this.#endNulls(row);
    this.#words[++this.#ended] = this.data.length;
    this.#mark(row);
  }

  setByte(row: number, value: number): void {
    this.#bytes[row] = value;
    this.#mark(row);
  }

  setInteger(row: number, value: number): void {
    this.#words[row] = value;
    this.#mark(row);
  }

  setBigInteger(row: number, value: number): void {
    this.#words[2 * row] = value;
    this.#words[2 * row + 1] = Math.floor(value / 2 ** 32);
    this.#mark(row);
  }

  setTime(row: number, milliseconds: number | undefined): void {
    if (milliseconds !== undefined) this.setBigInteger(row, Math.round(milliseconds * 1000));
  }

  setDouble(row: number, value: number): void {
    this.#doubles[row] = value;
    this.#mark(row);
  }

  setBoolean(row: number, value: number): void {
    this.#bytes[row >> 3] = (this.#bytes[row >> 3] as number) | (value << (row & 7));
    this.#mark(row);
  }

  has(row: number): boolean {
    return bitAt(this.#valid, row) === 1;
  }

  get isEmpty(): boolean {
    return this.#present === 0;
  }

  /** A copy of the first `length` rows of whole numbers, with NaN for NULL, and times in milliseconds. */
  numbers(length: number): Float64Array {
    const numbers = new Float64Array(length).fill(Number.NaN);
    const [valid, words, bytes, type] = [this.#valid, this.#words, this.#bytes, this.type];
    for (let row = 0; row < length; row++) {
      if (!bitAt(valid, row)) continue;
      if (type === "BOOLEAN") numbers[row] = bitAt(bytes, row);
      else if (type === "UTINYINT" || type === "INTEGER")
        numbers[row] = (type === "INTEGER" ? words : bytes)[row] as number;
      else {
        const wide = (words[2 * row + 1] as number) * 2 ** 32 + ((words[2 * row] as number) >>> 0);
        numbers[row] = type === "TIMESTAMP" ? Math.floor(wide / 1000) : wide;
      }
    }
    return numbers;
  }

  /** A copy of the first `length` rows. */
  texts(length: number): TextChunk {
    this.#endNulls(length);
    return new TextChunk(
      this.data.written,
      this.#words.slice(0, length + 1),
      this.#valid.slice(0, Math.ceil(length / 8)),
    );
  }

  /** The size of the largest value, in bytes. */
  get longest(): number {
    let longest = 0;
    for (let row = 0; row < this.#ended; row++)
      longest = Math.max(longest, (this.#words[row + 1] as number) - (this.#words[row] as number));
    return longest;
  }

  /** A view of the first `length` rows, good until `clear`. */
  column(length: number): Column<unknown> {
    const type = ARROW_TYPES[this.type];
    const variable = this.type === "VARCHAR" || this.type === "BLOB";
    if (variable) this.#endNulls(length);
    const bits = { UTINYINT: 8, INTEGER: 32, BOOLEAN: 1 }[this.type as string] ?? 64;
    const batch = new Batch({
      length,
      type,
      nullCount: length - this.#present,
      validity: this.#present === length ? NO_BYTES : this.#valid.subarray(0, Math.ceil(length / 8)),
      values: variable ? this.data.written : this.#bytes.subarray(0, Math.ceil((length * bits) / 8)),
      offsets: variable ? this.#words.subarray(0, length + 1) : undefined,
    });
    return new Column([batch]);
  }

  clear(): void {
    if (this.type === "BOOLEAN") this.#bytes.fill(0, 0, BATCH_ROWS / 8);
    this.#valid.fill(0);
    this.data.reset();
    this.#present = 0;
    this.#ended = 0;
  }

  #mark(row: number): void {
    this.#valid[row >> 3] = (this.#valid[row >> 3] as number) | (1 << (row & 7));
    this.#present++;
  }

  #endNulls(row: number): void {
    if (this.#ended === row) return;
    this.#words.fill(this.#words[this.#ended] as number, this.#ended + 1, row + 1);
    this.#ended = row;
  }
}

export type ColumnShape = readonly [name: string, type: SqlType];

export interface TableShape {
  name: string;
  columns: readonly ColumnShape[];
  /** These are added to the table when a row first has a value for them. DuckDB spends 7 bytes on each NULL. */
  optional?: readonly ColumnShape[];
}

export const createTable = ({ name, columns }: TableShape): string =>
  `CREATE TABLE ${name} (${columns.map((column) => column.join(" ")).join(", ")});`;

export interface TableBatch {
  table: string;
  rows: number;
  ipc: Uint8Array;
  /** The optional columns that it has, in order. A later batch's list starts with an earlier one's. */
  optional: readonly ColumnShape[];
  onCommit: (() => void) | undefined;
}

/** Gathers a table's rows into Arrow IPC batches. */
export class TableBuilder {
  readonly columns: ColumnBuilder[];
  #rows = 0;
  #batches: TableBatch[] = [];
  readonly #sent: Set<ColumnBuilder>;

  /** `stage` sees each batch before it is cleared, and gives its `onCommit`. */
  constructor(
    readonly shape: TableShape,
    private readonly stage?: (table: TableBuilder, rows: number) => () => void,
  ) {
    this.columns = [...shape.columns, ...(shape.optional ?? [])].map(([name, type]) => new ColumnBuilder(name, type));
    this.#sent = new Set(this.columns.slice(0, shape.columns.length));
  }

  column(name: string): ColumnBuilder {
    const column = this.columns.find((candidate) => candidate.name === name);
    if (!column) throw new Error(`${this.shape.name} has no column ${name}`);
    return column;
  }

  /** Starts a row, and returns its number in the batch. */
  addRow(): number {
    if (this.#rows === BATCH_ROWS) this.#finishBatch();
    return this.#rows++;
  }

  get hasFullBatch(): boolean {
    return this.#batches.length > 0;
  }

  get bytes(): number {
    return this.columns.reduce((sum, { data }) => sum + data.length, 0);
  }

  /** The batches so far, with or without the one that is still filling. */
  take(partial = true): TableBatch[] {
    if (partial && this.#rows > 0) this.#finishBatch();
    return this.#batches.splice(0);
  }

  #finishBatch(): void {
    const rows = this.#rows;
    for (const column of this.columns) if (!column.isEmpty) this.#sent.add(column);
    const sent = [...this.#sent];
    const table = tableFromColumns(sent.map((column) => [column.name, column.column(rows)]) as never);
    this.#batches.push({
      table: this.shape.name,
      rows,
      ipc: tableToIPC(table, { format: "stream" }) as Uint8Array,
      optional: sent.slice(this.shape.columns.length).map(({ name, type }) => [name, type]),
      onCommit: this.stage?.(this, rows),
    });
    for (const column of this.columns) column.clear();
    this.#rows = 0;
  }
}
