import {
  ARRAY,
  BYTES,
  FALSE,
  FLOAT16,
  FLOAT32,
  FLOAT64,
  fromHalf,
  halfOf,
  NEGATIVE,
  NULL,
  TRUE,
  UINT,
} from "./cbor.ts";
import { isUtf8 } from "./utf8.ts";

/**
 * A cursor over deterministic CBOR. Damage is routine here, so nothing throws: a wrong or over-long item sets
 * `invalid`, running out of bytes sets `short`, and later reads return zeros. Check `ok` once, at the end.
 */
export class CborReader {
  buffer: Uint8Array = new Uint8Array(0);
  at = 0;
  end = 0;
  invalid = false;
  short = false;

  over(buffer: Uint8Array, start = 0, end = buffer.length): this {
    this.buffer = buffer;
    this.at = start;
    this.end = end;
    this.invalid = false;
    this.short = false;
    return this;
  }

  get ok(): boolean {
    return !this.invalid && !this.short;
  }

  /** All was valid, and nothing is left over. */
  get done(): boolean {
    return this.ok && this.at === this.end;
  }

  /** What follows a shortage is unknown, not wrong. */
  require(condition: boolean): void {
    if (!condition && !this.short) this.invalid = true;
  }

  /** The next item's major type. */
  get major(): number {
    return this.at < this.end ? (this.buffer[this.at] as number) & 0xe0 : UINT;
  }

  byte(): number {
    if (this.at < this.end) return this.buffer[this.at++] as number;
    this.short = true;
    return 0;
  }

  /** Steps over the next byte if it is `value`. */
  accept(value: number): boolean {
    if (this.at >= this.end || this.buffer[this.at] !== value) return false;
    this.at++;
    return true;
  }

  /** The argument of an item of this major type. Above 2^53 it is approximate. */
  head(major: number): number {
    const info = this.byte() - major;
    if (info >= 0 && info < 24) return info;
    if (info < 0 || info > 27) {
      this.require(false);
      return 0;
    }
    let value = 0;
    for (let left = 1 << (info - 24); left > 0; left--) value = value * 256 + this.byte();
    this.require(value >= (info === 24 ? 24 : info === 25 ? 0x100 : info === 26 ? 0x10000 : 2 ** 32));
    return this.ok ? value : 0;
  }

  uint(): number {
    return this.head(UINT);
  }

  array(count: number): void {
    this.require(this.head(ARRAY) === count);
  }

  null(): boolean {
    return this.accept(NULL);
  }

  boolean(): boolean {
    const byte = this.byte();
    this.require(byte === TRUE || byte === FALSE);
    return byte === TRUE;
  }

  /** Steps over `count` bytes and returns where they start. After a shortage, `at` tells how far they reach. */
  skip(count: number): number {
    const start = this.at;
    this.at += count;
    if (this.at > this.end) this.short = true;
    return start;
  }

  /** Steps over a byte or text string, and returns where its content starts; it ends at `at`. */
  string(major: number): number {
    return this.skip(this.head(major));
  }

  /** The same, for a byte string of a known size. */
  fixed(size: number): number {
    this.require(this.head(BYTES) === size);
    return this.skip(size);
  }

  /** A safe integer, or a finite float that is not one, in its shortest form. */
  number(): number {
    const { major } = this;
    if (major === UINT || major === NEGATIVE) {
      const value = major === UINT ? this.uint() : -1 - this.head(NEGATIVE);
      this.require(Number.isSafeInteger(value));
      return value;
    }
    const first = this.byte();
    this.require(first >= FLOAT16 && first <= FLOAT64);
    const start = this.skip(first === FLOAT16 ? 2 : first === FLOAT32 ? 4 : 8);
    if (!this.ok) return 0;
    const view = new DataView(this.buffer.buffer, this.buffer.byteOffset + start);
    const value =
      first === FLOAT16 ? fromHalf(view.getUint16(0)) : first === FLOAT32 ? view.getFloat32(0) : view.getFloat64(0);
    const shortest = halfOf(value) !== undefined ? FLOAT16 : Math.fround(value) === value ? FLOAT32 : FLOAT64;
    this.require(first === shortest && Number.isFinite(value) && !Number.isSafeInteger(value));
    return value;
  }

  /** Steps over a string whose content must be UTF-8, and returns where that starts. */
  utf8(major: number): number {
    const start = this.string(major);
    if (this.ok) this.require(isUtf8(this.buffer, start, this.at));
    return start;
  }
}
