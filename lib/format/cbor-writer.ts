import { copyBytes } from "./bytes.ts";
import {
  ARRAY,
  BYTES,
  FALSE,
  FLOAT16,
  FLOAT32,
  FLOAT64,
  halfOf,
  MAP,
  NEGATIVE,
  NULL,
  TEXT,
  TRUE,
  UINT,
} from "./cbor.ts";

const encoder = new TextEncoder();

/** Below this, a loop beats the call into `encodeInto`. */
const SHORT_TEXT = 48;

export const headSize = (value: number): number =>
  value < 24 ? 1 : value < 0x100 ? 2 : value < 0x10000 ? 3 : value < 2 ** 32 ? 5 : 9;

/** Writes core deterministic CBOR (RFC 8949 §4.2.1) into one growing buffer. Callers write map keys in order. */
export class CborWriter {
  buffer: Uint8Array;
  length = 0;

  constructor(capacity = 256) {
    this.buffer = new Uint8Array(capacity);
  }

  /** A view, good until the next write. */
  get written(): Uint8Array {
    return this.buffer.subarray(0, this.length);
  }

  reset(): this {
    this.length = 0;
    return this;
  }

  /** Leaves `count` bytes for the caller to fill, and returns where they start. It may replace `buffer`. */
  reserve(count: number): number {
    const at = this.length;
    if (at + count > this.buffer.length) {
      const larger = new Uint8Array(Math.max(at + count, this.buffer.length * 2));
      larger.set(this.buffer.subarray(0, at));
      this.buffer = larger;
    }
    this.length += count;
    return at;
  }

  byte(value: number): this {
    const at = this.reserve(1);
    this.buffer[at] = value;
    return this;
  }

  head(major: number, value: number): this {
    if (value < 24) return this.byte(major | value);
    const size = headSize(value);
    const at = this.reserve(size);
    const { buffer } = this;
    buffer[at] = major | (size === 2 ? 24 : size === 3 ? 25 : size === 5 ? 26 : 27);
    for (let i = size - 1, word = value >>> 0; i > 0; i--, word >>>= 8) {
      if (size === 9 && i === 4) word = Math.floor(value / 2 ** 32);
      buffer[at + i] = word;
    }
    return this;
  }

  uint(value: number): this {
    return this.head(UINT, value);
  }

  array(count: number): this {
    return this.head(ARRAY, count);
  }

  map(count: number): this {
    return this.head(MAP, count);
  }

  null(): this {
    return this.byte(NULL);
  }

  boolean(value: boolean): this {
    return this.byte(value ? TRUE : FALSE);
  }

  /** A finite number: an integer if it is a safe one, else the shortest float that holds it. */
  number(value: number): this {
    if (Number.isSafeInteger(value)) return value < 0 ? this.head(NEGATIVE, -1 - value) : this.uint(value);
    const half = halfOf(value);
    const size = half !== undefined ? 2 : Math.fround(value) === value ? 4 : 8;
    const at = this.byte(size === 2 ? FLOAT16 : size === 4 ? FLOAT32 : FLOAT64).reserve(size);
    const view = new DataView(this.buffer.buffer, at, size);
    if (half !== undefined) view.setUint16(0, half);
    else if (size === 4) view.setFloat32(0, value);
    else view.setFloat64(0, value);
    return this;
  }

  raw(bytes: Uint8Array, start = 0, end = bytes.length): this {
    const at = this.reserve(end - start);
    copyBytes(bytes, start, end, this.buffer, at);
    return this;
  }

  bytes(bytes: Uint8Array, start = 0, end = bytes.length): this {
    return this.head(BYTES, end - start).raw(bytes, start, end);
  }

  bytesOrNull(bytes: Uint8Array | undefined): this {
    return bytes ? this.bytes(bytes) : this.null();
  }

  /** As UTF-8 with no head, where a lone surrogate becomes U+FFFD. */
  utf8(text: string): this {
    const at = this.reserve(text.length * 3);
    const { buffer } = this;
    let size = 0;
    if (text.length <= SHORT_TEXT) {
      for (let code = 0; size < text.length && code < 0x80; ) {
        code = text.charCodeAt(size);
        if (code < 0x80) buffer[at + size++] = code;
      }
    }
    if (size < text.length) size = encoder.encodeInto(text, buffer.subarray(at, this.length)).written;
    this.length = at + size;
    return this;
  }

  text(text: string, major: typeof TEXT | typeof BYTES = TEXT): this {
    // The head's size depends on the length in bytes, so guess that the text is ASCII and move it if not.
    const start = this.length;
    const at = this.head(major, text.length).length;
    const size = this.utf8(text).length - at;
    if (size === text.length) return this;
    this.reserve(headSize(size));
    this.buffer.copyWithin(start + headSize(size), at, at + size);
    this.length = start;
    this.head(major, size).length += size;
    return this;
  }
}
