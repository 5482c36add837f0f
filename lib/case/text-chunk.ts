import { textOf } from "../format/bytes.ts";

/** Where the next place worth a look starts, or -1. It never finds an empty text. */
export type Hint = (text: string, from: number) => number;

/** A batch of one column's values as a single string, which a regular expression crosses at gigabytes a second. */
export class TextChunk {
  readonly #text: string;
  /** Where each value starts, and then where the last one ends. */
  readonly #offsets: Int32Array;

  /** Takes Arrow's layout: UTF-8, offsets into it, and a bit for each row that has a value, unless all have. */
  constructor(
    bytes: Uint8Array,
    offsets: Int32Array,
    private readonly valid?: Uint8Array,
  ) {
    this.#text = textOf(bytes);
    this.#offsets = this.#text.length === bytes.length ? offsets : inCodeUnits(bytes, offsets);
  }

  at(row: number): string | null {
    if (this.valid && !((this.valid[row >> 3] as number) & (1 << (row & 7)))) return null;
    return this.#text.slice(this.#offsets[row], this.#offsets[row + 1]);
  }

  /**
   * Visits each value in which `hint` finds something. What it finds may run on into the next value, so some that are
   * visited hold nothing. With no hint it visits them all.
   */
  scan(hint: Hint | undefined, visit: (value: string, row: number) => void): void {
    const offsets = this.#offsets;
    for (let row = 0; row < offsets.length - 1; row++) {
      if (hint) {
        const start = hint(this.#text, offsets[row] as number);
        if (start < 0) return;
        while ((offsets[row + 1] as number) <= start) row++;
      }
      const value = this.at(row);
      if (value !== null) visit(value, row);
    }
  }
}

function inCodeUnits(bytes: Uint8Array, offsets: Int32Array): Int32Array {
  const inUnits = new Int32Array(offsets.length);
  for (let row = 0, at = 0, units = 0; row < offsets.length; row++) {
    for (const end = offsets[row] as number; at < end; at++) {
      const byte = bytes[at] as number;
      // A continuation byte starts nothing, and a character of four bytes is a surrogate pair.
      if ((byte & 0xc0) !== 0x80) units += byte >= 0xf0 ? 2 : 1;
    }
    inUnits[row] = units;
  }
  return inUnits;
}
