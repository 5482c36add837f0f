import { viewOf } from "./bytes.ts";

const strictDecoder = new TextDecoder("utf-8", { fatal: true });

const PAST_ASCII = 0x80808080;

/** The stretches of a text that are not ASCII, each with the word that follows it. */
const gathered = new DataView(new ArrayBuffer(1 << 14));

/**
 * Decoding is the only check that a browser has, and it makes a string as large as the text. Logs are nearly all ASCII,
 * so that is stepped over four bytes at a time, and only the rest is decoded.
 */
export function isUtf8(bytes: Uint8Array, start: number, end: number): boolean {
  const words = viewOf(bytes);
  let size = 0;
  let at = start;
  for (let last = 0; at + 4 <= end; at += 4) {
    const word = words.getInt32(at, true);
    if (((word | last) & PAST_ASCII) === 0) continue;
    if (size + 4 === gathered.byteLength) return decodes(bytes.subarray(start, end));
    gathered.setInt32(size, word, true);
    size += 4;
    last = word;
  }
  let seen = size === 0 ? 0 : PAST_ASCII;
  for (; at < end; at++) {
    seen |= bytes[at] as number;
    gathered.setUint8(size++, bytes[at] as number);
  }
  return (seen & PAST_ASCII) === 0 || decodes(new Uint8Array(gathered.buffer, 0, size));
}

function decodes(bytes: Uint8Array): boolean {
  try {
    strictDecoder.decode(bytes);
    return true;
  } catch {
    return false;
  }
}
