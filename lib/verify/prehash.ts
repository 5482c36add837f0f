import { sameBytes } from "../format/bytes.ts";
import { CborWriter } from "../format/cbor-writer.ts";
import { Frame, FrameType, MAGIC } from "../format/frame.ts";
import { hashRecord, merkleRoot } from "../format/merkle.ts";
import { HASH_SIZE, type Sha256 } from "../format/sha256.ts";

/**
 * The hashing for one window of a log, done ahead on another thread. It states only facts about these very bytes, so it
 * does not matter whether the frames found are the log's own: the scanner asks about the places that it reaches.
 */
export interface Prehashed {
  bytes: Uint8Array;
  /** Where each of a row of sound frames starts. */
  starts: Int32Array;
  /** For each: an event's hash, or the root of the events since the seal before. */
  hashes: Uint8Array;
}

/** Takes a window's buffer away, and gives it back with its hashes. */
export type HashPool = (bytes: Uint8Array) => Promise<Prehashed>;

const digest = new Uint8Array(HASH_SIZE);

const hasContent = (frame: Frame) => frame.type !== FrameType.seal && frame.contentAt >= 0;

/** The hash of an event's body or of a blob, if it is not the one that the frame states. */
export function mismatchOf(frame: Frame, sha256: Sha256): Uint8Array | undefined {
  if (!hasContent(frame)) return undefined;
  sha256.into(frame.content, digest, 0);
  return sameBytes(digest, 0, frame.bytes, frame.digestAt, HASH_SIZE) ? undefined : digest.slice();
}

/** A browser's own SHA-256 is ten times as fast as WebAssembly, but each call costs as much as hashing this many bytes. */
const LONG_CONTENT = 2048;

/** `digestLong` is a SHA-256 that is quicker on long contents. */
export async function prehash(
  bytes: Uint8Array,
  sha256: Sha256,
  digestLong?: (content: Uint8Array) => Promise<ArrayBuffer>,
): Promise<Prehashed> {
  const frame = new Frame();
  const starts: number[] = [];
  const hashes = new CborWriter(bytes.length >> 3);
  const leaves = new CborWriter();
  let at = bytes.indexOf(MAGIC[0] as number);
  while (at >= 0 && (frame.parse(bytes, at) !== "frame" || frame.type === FrameType.header))
    at = bytes.indexOf(MAGIC[0] as number, at + 1);

  const later: { place: number; digestAt: number; digesting: Promise<ArrayBuffer> }[] = [];
  for (; at >= 0 && frame.parse(bytes, at) === "frame" && frame.type !== FrameType.header; at = frame.end) {
    if (digestLong && hasContent(frame) && frame.end - frame.contentAt > LONG_CONTENT)
      later.push({ place: starts.length, digestAt: frame.digestAt, digesting: digestLong(frame.content) });
    else if (mismatchOf(frame, sha256)) break;
    starts.push(at);
    const hashAt = hashes.reserve(HASH_SIZE);
    if (frame.type === FrameType.event) {
      hashRecord(sha256, bytes, frame.recordAt, frame.recordEnd, hashes.buffer, hashAt);
      leaves.raw(hashes.buffer, hashAt, hashAt + HASH_SIZE);
    } else if (frame.type === FrameType.seal && leaves.length > 0) {
      hashes.buffer.set(merkleRoot(sha256, leaves.written), hashAt);
      leaves.reset();
    }
  }
  for (const { place, digestAt, digesting } of later)
    if (!sameBytes(new Uint8Array(await digesting), 0, bytes, digestAt, HASH_SIZE)) starts.splice(place);
  return { bytes, starts: Int32Array.from(starts), hashes: hashes.written };
}

/** Follows the scanner through a prehashed window. */
export class PrehashCursor {
  #next = 0;
  /** Every frame since a seal of this window came through here, so the epoch's root is of the scanner's own events. */
  #wholeEpoch = false;

  constructor(readonly ahead: Prehashed) {}

  /** Where the frame's hash stands in `ahead.hashes`, or -1 if the scanner must do the work itself. */
  hashOf(frame: Frame): number {
    const { starts } = this.ahead;
    if (starts[this.#next] !== frame.start) {
      this.#wholeEpoch = false;
      while ((starts[this.#next] ?? frame.start) < frame.start) this.#next++;
      if (starts[this.#next] !== frame.start) return -1;
    }
    const at = this.#next++ * HASH_SIZE;
    if (frame.type !== FrameType.seal) return at;
    const usable = this.#wholeEpoch;
    this.#wholeEpoch = true;
    return usable ? at : -1;
  }
}
