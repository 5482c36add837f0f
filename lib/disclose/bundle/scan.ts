import { toHex } from "../../format/bytes.ts";
import { AfrError } from "../../format/error.ts";
import { Frame, FrameType } from "../../format/frame.ts";
import { HEADER_READ_SIZE, type Header, readHeader } from "../../format/header.ts";
import { CHUNK_SIZE, type InputFile } from "../../format/input-file.ts";
import { hashRecord, sameHash } from "../../format/merkle.ts";
import { type Seal, sealOf } from "../../format/seal.ts";
import { digestOf, HASH_SIZE } from "../../format/sha256.ts";
import { counted } from "../../format/visible.ts";
import { Contents } from "../../verify/contents.ts";
import { Observations } from "../../verify/observations.ts";
import { addRange } from "../../verify/ranges.ts";
import type { ScanOptions } from "../../verify/scanner.ts";
import { Window } from "../../verify/window.ts";
import { envelopeOf, fits } from "../cipher.ts";
import { KEY_SIZE } from "../key-schedule.ts";
import { KeySet } from "../key-set.ts";
import { BundleFrame, bundleFrameAt, readOpener } from "./frames.ts";
import { rootsOfProof } from "./proof.ts";

export interface BundledEvent {
  seq: number;
  offset: number;
  recordedAt: number;
  hash: Uint8Array;
  previous: Uint8Array;
}

export interface BundledEpoch {
  merkleRoot: Uint8Array;
  /** What its events and its proof lead to. An epoch with no event here has only the root that is stated. */
  actualRoot: Uint8Array;
  events: BundledEvent[];
  /** Its part of the file. */
  start: number;
  end: number;
}

/** Each takes 32 bytes of a bundle and twenty times that to check. This is 50 million events in epochs of 100. */
const MOST_EPOCHS = 500_000;

/** Walks a bundle's frames, and stops at the first that is not what the format has there. */
export class BundleScan {
  readonly seen = new Observations();
  readonly epochs: BundledEpoch[] = [];
  /** The events read since the last proof. */
  unproven: BundledEvent[] = [];
  /** Set only if the file was read to its end. */
  seal: Seal | undefined;

  readonly #contents: Contents;
  readonly #keys: KeySet;
  readonly #frame = new Frame();
  #blobs = 0;
  #repeatsBlob = false;
  #key: Uint8Array | undefined;

  private constructor(
    readonly header: Header,
    readonly previousRoot: Uint8Array,
    /** Where the reading stands, or where it stopped. */
    public offset: number,
    private readonly options: ScanOptions,
  ) {
    // The reader's own keys are left aside: a bundle must show each recipient the same.
    this.#keys = new KeySet(options.sha256);
    this.#contents = new Contents(header.logId, this.#keys, options.visitor);
  }

  /** Undefined if the opener or the header is damaged. */
  static async of(file: InputFile, options: ScanOptions): Promise<BundleScan | undefined> {
    const window = new Window(file, options.windowSize ?? CHUNK_SIZE);
    const opener = await bundleFrameAt(window, 0);
    const previousRoot = opener && readOpener(opener.content, file.name);
    const header = opener && headerIn(await file.read(opener.end, HEADER_READ_SIZE), options);
    if (!opener || !previousRoot || !header) return undefined;
    const scan = new BundleScan(header, previousRoot, opener.end + header.frame.length, options);
    await scan.#read(window);
    return scan;
  }

  async #read(window: Window): Promise<void> {
    const { visitor, advance, signal } = this.options;
    let reported = 0;
    while (this.offset < window.file.size && (await this.#readFrame(window))) {
      if (this.offset - reported < CHUNK_SIZE) continue;
      await visitor?.drain?.();
      advance?.(this.offset - reported);
      signal?.throwIfAborted();
      reported = this.offset;
    }
    advance?.(window.file.size - reported);
  }

  async #readFrame(window: Window): Promise<boolean> {
    const frame = this.#frame;
    if ((await window.frameAt(frame, this.offset)) === "frame") {
      const end = this.offset + frame.end - frame.start;
      if (frame.type === FrameType.event) this.#event(frame);
      else if (frame.type === FrameType.blob && !this.#key) this.#blob(frame);
      else if (frame.type === FrameType.seal && this.#betweenEpochs && end === window.file.size)
        this.seal = sealOf(frame);
      else return false;
      this.offset = end;
      return true;
    }
    const own = await bundleFrameAt(window, this.offset);
    if (own?.type === BundleFrame.roots && this.epochs.length + own.content.length / HASH_SIZE > MOST_EPOCHS)
      throw new AfrError(
        `${window.file.name} spans more than the ${counted(MOST_EPOCHS, "epoch")} that a bundle can. Make one that ends sooner.`,
      );
    if (!own || !this.#ownFrame(own.type, own.content, own.end)) return false;
    this.offset = own.end;
    return true;
  }

  get #betweenEvents(): boolean {
    return this.#blobs === 0 && !this.#key;
  }

  get #betweenEpochs(): boolean {
    return this.#betweenEvents && this.unproven.length === 0 && this.epochs.length > 0;
  }

  #ownFrame(type: number, content: Uint8Array, end: number): boolean {
    if (type === BundleFrame.proof) return this.#proof(content, end);
    if (type === BundleFrame.roots) return this.#roots(content, end);
    if (type !== BundleFrame.key || this.#key || content.length !== KEY_SIZE) return false;
    this.#key = content.slice();
    return true;
  }

  #proof(content: Uint8Array, end: number): boolean {
    const events = this.unproven;
    const leaves = events.map(({ hash }) => hash);
    const roots = rootsOfProof(this.options.sha256, content, leaves);
    if (!roots || !events[0] || !this.#betweenEvents) return false;
    this.epochs.push({ merkleRoot: roots.stated, actualRoot: roots.actual, events, start: events[0].offset, end });
    this.unproven = [];
    return true;
  }

  #roots(content: Uint8Array, end: number): boolean {
    if (!this.#betweenEpochs || content.length === 0 || content.length % HASH_SIZE !== 0) return false;
    for (let at = 0; at < content.length; at += HASH_SIZE) {
      const merkleRoot = content.slice(at, at + HASH_SIZE);
      this.epochs.push({ merkleRoot, actualRoot: merkleRoot, events: [], start: end, end });
    }
    return true;
  }

  #blob(frame: Frame): void {
    const { offset } = this;
    if (!this.#repeatsBlob && this.#contents.offsetOf(frame.bytes, frame.digestAt) !== undefined) {
      this.seen.findings.push({ kind: "inserted", offset, message: "A blob stands in the bundle twice." });
      this.#repeatsBlob = true;
    }
    const actual = this.#mismatch(frame);
    this.seen.blob(this.#contents.addBlob(frame, offset, !actual), frame, offset, actual);
    this.#blobs++;
  }

  #event(frame: Frame): void {
    const { seq, recordedAt } = frame;
    const { offset, seen } = this;
    const hash = new Uint8Array(HASH_SIZE);
    hashRecord(this.options.sha256, frame.bytes, frame.recordAt, frame.recordEnd, hash, 0);
    this.unproven.push({ seq, offset, recordedAt, hash, previous: frame.hashAt(frame.previousAt) });

    if (this.#key) this.#keys.addEventKey(this.header.logId, seq, this.#key);
    const event = this.#contents.addEvent(frame, offset, hash);
    const actual = frame.contentAt < 0 ? undefined : this.#mismatch(frame);
    seen.event(event, true, actual);
    if (!this.#key && event.state === "locked") addRange(seen.withheld, seq);
    if (this.#key && !actual && !this.#keyFits(frame)) {
      seen.findings.push({ kind: "edited", seq, offset, message: `The key before event ${seq} is not its key.` });
      addRange(seen.quarantined, seq);
    }
    this.#blobs = 0;
    this.#key = undefined;
  }

  #keyFits(frame: Frame): boolean {
    const envelope = envelopeOf(frame);
    return !!envelope && !!this.#key && fits(this.options.sha256, envelope, this.#key);
  }

  /** The content's hash, if that is not the one that the frame states. */
  #mismatch(frame: Frame) {
    const actual = digestOf(this.options.sha256, frame.content);
    return sameHash(actual, frame.hashAt(frame.digestAt)) ? undefined : toHex(actual);
  }
}

function headerIn(bytes: Uint8Array, { sha256 }: ScanOptions): Header | undefined {
  try {
    return readHeader(bytes, "", sha256);
  } catch {
    return undefined;
  }
}
