import { hexToBytes } from "@noble/hashes/utils.js";

/** Lower-case, with `0x`. */
export type Hex = `0x${string}`;

export const NO_BYTES: Uint8Array = new Uint8Array(0);

const HEX_DIGITS = new TextEncoder().encode("0123456789abcdef");

/** Writes `0x` and the digits as ASCII, and returns where they end. */
export function writeHex(from: Uint8Array, start: number, end: number, to: Uint8Array, at: number): number {
  let next = at;
  to[next++] = 0x30;
  to[next++] = 0x78;
  for (let i = start; i < end; i++) {
    const byte = from[i] as number;
    to[next++] = HEX_DIGITS[byte >> 4] as number;
    to[next++] = HEX_DIGITS[byte & 15] as number;
  }
  return next;
}

const hashDigits = new Uint8Array(66);

/** Decoded in one step, since joining digits leaves a rope of small strings that is slow to use and large to keep. */
export function toHex(bytes: Uint8Array): Hex {
  const digits = bytes.length === 32 ? hashDigits : new Uint8Array(2 + 2 * bytes.length);
  writeHex(bytes, 0, bytes.length, digits, 0);
  return textOf(digits) as Hex;
}

export const fromHex = (hex: string): Uint8Array => hexToBytes(hex.replace(/^0x/i, ""));

// A leading U+FEFF in a stored string is content, not a byte order mark.
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export const textOf = (bytes: Uint8Array): string => decoder.decode(bytes);

export function sameBytes(a: Uint8Array, aAt: number, b: Uint8Array, bAt: number, length: number): boolean {
  for (let i = 0; i < length; i++) if (a[aAt + i] !== b[bAt + i]) return false;
  return true;
}

/** For short runs a loop beats `set`, which needs a `subarray` to be allocated first. */
export function copyBytes(from: Uint8Array, start: number, end: number, to: Uint8Array, at: number): void {
  if (end - start > 16 && end - start === from.length) to.set(from, at);
  else if (end - start > 48) to.set(from.subarray(start, end), at);
  else for (let i = start, j = at; i < end; i++, j++) to[j] = from[i] as number;
}

let viewed: Uint8Array | undefined;
let view: DataView = new DataView(new ArrayBuffer(0));

/** For reading four bytes at a time. A scan stays in one window for thousands of events, so the last view is kept. */
export function viewOf(bytes: Uint8Array): DataView {
  if (bytes !== viewed) [viewed, view] = [bytes, new DataView(bytes.buffer, bytes.byteOffset, bytes.length)];
  return view;
}
