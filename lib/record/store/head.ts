import { createHmac, timingSafeEqual } from "node:crypto";
import { closeSync, existsSync, openSync, readSync, writeSync } from "node:fs";
import { HASH_SIZE } from "../../format/sha256.ts";
import { headPath } from "./paths.ts";

/** Places in a log's file. 0 means that there is no such frame. */
export interface Marks {
  /** The last seal. */
  sealAt: number;
  /** An encrypted event. */
  envelopeAt: number;
}

/** Where the last writer left a log. */
export interface Head extends Marks {
  logId: Uint8Array;
  /** Which file of the series, from 1. */
  part: number;
  seq: number;
  /** Of event `seq`. */
  hash: Uint8Array;
  /** Of the frame at `sealAt`. */
  sealHash: Uint8Array;
  closed: boolean;
}

// The version, three hashes, five numbers as big-endian doubles, and a MAC of all those.
// The size is fixed and within one disk sector, so that rewriting it in place is atomic and needs no free space.
const VERSION = 1;
const NUMBERS_AT = 1 + 3 * HASH_SIZE;
const MAC_AT = NUMBERS_AT + 5 * 8;
const SIZE = MAC_AT + HASH_SIZE;

/** Reads and writes heads under a MAC from the signing key, so that only the key's holder can vouch for a tail. */
export class HeadCodec {
  readonly #bytes = new Uint8Array(SIZE);
  readonly #numbers = new DataView(this.#bytes.buffer, NUMBERS_AT);
  readonly #key: Buffer;

  constructor(privateKey: Uint8Array) {
    this.#key = createHmac("sha256", privateKey).update("afr/1 head").digest();
  }

  /** Undefined unless the file holds a head that was written with this key. */
  read(file: number): Head | undefined {
    const bytes = this.#bytes;
    if (readSync(file, bytes, 0, SIZE, 0) < SIZE || bytes[0] !== VERSION) return undefined;
    if (!timingSafeEqual(this.#mac(), bytes.subarray(MAC_AT))) return undefined;
    const hash = (i: number) => bytes.slice(1 + i * HASH_SIZE, 1 + (i + 1) * HASH_SIZE);
    const number = (i: number) => this.#numbers.getFloat64(8 * i);
    return {
      logId: hash(0),
      hash: hash(1),
      sealHash: hash(2),
      part: number(0),
      seq: number(1),
      sealAt: number(2),
      envelopeAt: number(3),
      closed: number(4) === 1,
    };
  }

  /** The head that is kept beside a log, read without its lock. */
  beside(first: string): Head | undefined {
    if (!existsSync(headPath(first))) return undefined;
    const file = openSync(headPath(first), "r");
    try {
      return this.read(file);
    } finally {
      closeSync(file);
    }
  }

  write(file: number, head: Head): void {
    const bytes = this.#bytes;
    bytes[0] = VERSION;
    for (const [i, hash] of [head.logId, head.hash, head.sealHash].entries()) bytes.set(hash, 1 + i * HASH_SIZE);
    for (const [i, number] of [head.part, head.seq, head.sealAt, head.envelopeAt, Number(head.closed)].entries())
      this.#numbers.setFloat64(8 * i, number);
    bytes.set(this.#mac(), MAC_AT);
    writeSync(file, bytes, 0, SIZE, 0);
  }

  #mac(): Uint8Array {
    return createHmac("sha256", this.#key).update(this.#bytes.subarray(0, MAC_AT)).digest();
  }
}
