import { type FieldScan, Form } from "../format/body-scan.ts";
import { textOf, writeHex } from "../format/bytes.ts";
import { TAG, TEXT } from "../format/cbor.ts";
import { CborReader } from "../format/cbor-reader.ts";
import { type Field, PREFIXED_HASH_TAG } from "../format/fields.ts";
import { HASH_SIZE } from "../format/sha256.ts";
import { millisecondsOf } from "../format/time.ts";
import type { ColumnBuilder, TableBuilder } from "./columns.ts";
import { digestColumnOf } from "./tables.ts";

const encoder = new TextEncoder();
const reader = new CborReader();

const Fill = { nothing: 0, text: 1, choice: 2, integer: 3, number: 4, boolean: 5, time: 6, hashes: 7 } as const;

/** Copies scanned fields into their columns, bytes to bytes: no string or object is made on the way. */
export class FieldColumns {
  readonly #fills: Uint8Array;
  readonly #columns: (ColumnBuilder | undefined)[];
  readonly #digests: (ColumnBuilder | undefined)[];
  readonly #choices: Uint8Array[][];

  /** `others` names the columns for keys that are not fields. */
  constructor(table: TableBuilder, fields: readonly (Field | undefined)[], others: Record<number, string> = {}) {
    const names = fields.map((field, key) => field?.column ?? others[key]);
    this.#columns = names.map((name) => (name === undefined ? undefined : table.column(name)));
    this.#digests = names.map((name) => table.columns.find((column) => name && column.name === digestColumnOf(name)));
    this.#choices = fields.map((field) => field?.values.map((value) => encoder.encode(value)) ?? []);
    this.#fills = Uint8Array.from(fields, (field, key) => {
      const type = field?.type ?? (others[key] ? "text" : "nothing");
      return Fill[type === "json" ? "text" : type === "hash" ? "hashes" : type];
    });
  }

  fill(row: number, scan: FieldScan): void {
    for (let i = 0; i < scan.count; i++) {
      const key = scan.keys[i] as number;
      const column = this.#columns[key] as ColumnBuilder;
      switch (this.#fills[key]) {
        case Fill.text:
          if (scan.form[key] !== Form.blob)
            column.setSlice(row, scan.bytes, scan.start[key] as number, scan.end[key] as number);
          break;
        case Fill.choice:
          column.setBytes(row, this.#choices[key]?.[scan.number[key] as number] as Uint8Array);
          break;
        case Fill.integer:
          column.setBigInteger(row, scan.number[key] as number);
          break;
        case Fill.number:
          column.setDouble(row, scan.number[key] as number);
          break;
        case Fill.boolean:
          column.setBoolean(row, scan.number[key] as number);
          break;
        case Fill.time:
          column.setTime(row, timeAt(scan, key));
          break;
        case Fill.hashes: {
          const [digest, end] = [this.#digests[key], scan.end[key] as number];
          if (digest && isLoneDigest(scan, key)) digest.setSlice(row, scan.bytes, end - HASH_SIZE, end);
          else fillHashes(column, row, scan, key);
        }
      }
    }
  }
}

export const textAt = (scan: FieldScan, key: number): string | undefined =>
  scan.form[key] === Form.text ? textOf(scan.bytes.subarray(scan.start[key], scan.end[key])) : undefined;

export function timeAt(scan: FieldScan, key: number): number | undefined {
  return scan.has(key) ? millisecondsOf(textAt(scan, key) ?? (scan.number[key] as number)) : undefined;
}

const isLoneDigest = (scan: FieldScan, key: number): boolean =>
  scan.number[key] === 1 && reader.over(scan.bytes, scan.start[key], scan.end[key]).major !== TEXT;

/** However a hash was spelled, SQL sees `0x` and lower case, so that equal hashes compare equal. */
function fillHashes(column: ColumnBuilder, row: number, scan: FieldScan, key: number): void {
  const { data } = column;
  const { bytes } = scan;
  reader.over(bytes, scan.start[key], scan.end[key]);
  for (let i = 0; reader.at < reader.end; i++) {
    if (i > 0) data.byte(0x20);
    if (reader.major === TEXT) {
      const text = textOf(bytes.subarray(reader.string(TEXT), reader.at));
      const digits = /^(?:0x|sha256:)?([0-9a-f]{64})$/i.exec(text)?.[1];
      data.raw(encoder.encode(digits ? `0x${digits.toLowerCase()}` : text));
    } else {
      reader.accept(TAG | PREFIXED_HASH_TAG);
      const at = data.reserve(2 + 2 * HASH_SIZE);
      writeHex(bytes, reader.fixed(HASH_SIZE), reader.at, data.buffer, at);
    }
  }
  column.endBytes(row);
}
