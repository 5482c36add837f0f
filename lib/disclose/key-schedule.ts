import { extract } from "@noble/hashes/hkdf.js";
import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { concatBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { allocate } from "../format/slab.ts";

// Master → log → epoch → event, by HKDF-SHA256 (RFC 5869). docs/format-disclosure.md gives each `info`.

export const KEY_SIZE = 32;
export const EVENT_NONCE_SIZE = 16;

const FIRST_BLOCK = Uint8Array.of(1);

/** HKDF-Expand to one block under a fixed key. */
export type Expander = (info: Uint8Array) => Uint8Array;

/** The library's `expand` keys an HMAC afresh for each call, which costs more than encrypting an event does. */
export function expanderOf(key: Uint8Array): Expander {
  const keyed = hmac.create(sha256, key);
  const working = keyed.clone();
  return (info) => {
    const derived = allocate(KEY_SIZE);
    keyed._cloneInto(working).update(info).update(FIRST_BLOCK).digestInto(derived);
    return derived;
  };
}

/** A label, a 64-bit big-endian number and `tailSize` more bytes, in one buffer that each call fills again. */
function numberedInfo(label: string, tailSize: number): (number: number, tail?: Uint8Array) => Uint8Array {
  const info = concatBytes(utf8ToBytes(label), new Uint8Array(8 + tailSize));
  const view = new DataView(info.buffer, label.length);
  return (number, tail) => {
    view.setUint32(0, Math.floor(number / 2 ** 32));
    view.setUint32(4, number >>> 0);
    if (tail) info.set(tail, label.length + 8);
    return info;
  };
}

const epochInfo = numberedInfo("afr/1 epoch", 0);
const eventInfo = numberedInfo("afr/1 event", EVENT_NONCE_SIZE);
const BLOB_LABEL = utf8ToBytes("afr/1 blob");

export const logKeyOf = (masterKey: Uint8Array, logId: Uint8Array): Uint8Array => extract(sha256, masterKey, logId);

export const epochKeyOf = (log: Expander, epoch: number): Uint8Array => log(epochInfo(epoch));

/**
 * After a crash or a failed write, other content is encrypted at the same `seq`. The random nonce gives that content
 * another key, so no key is used twice, and a disclosed key does not open the discarded attempt.
 */
export const eventKeyOf = (epoch: Expander, seq: number, nonce: Uint8Array): Uint8Array => epoch(eventInfo(seq, nonce));

/** From the content, so that a writer which reopens a log makes the same blob of the same content. */
export const blobKeyOf = (log: Expander, plainHash: Uint8Array): Uint8Array => log(concatBytes(BLOB_LABEL, plainHash));
