import { NO_BYTES, toHex } from "../format/bytes.ts";
import type { Keyring } from "../format/envelope.ts";
import { Frame, FrameType } from "../format/frame.ts";
import type { Header } from "../format/header.ts";
import { CHUNK_SIZE, type InputFile, type Task } from "../format/input-file.ts";
import { hashRecord } from "../format/merkle.ts";
import { HASH_SIZE, type Sha256 } from "../format/sha256.ts";
import { Contents, type Visitor } from "./contents.ts";
import { History } from "./history.ts";
import { Observations } from "./observations.ts";
import { type HashPool, mismatchOf } from "./prehash.ts";
import { Resync } from "./resync.ts";
import { Window } from "./window.ts";

export interface ScanOptions extends Task {
  sha256: Sha256;
  pool?: HashPool | undefined;
  keys?: Keyring | undefined;
  visitor?: Visitor | undefined;
  /** Tests shrink it, to put a boundary everywhere. */
  windowSize?: number;
}

/** Past this many separate breaks a file is noise, and the rest of it is reported as one. */
const MOST_BREAKS = 100_000;

/** Walks a log's frames once, in bounded memory, and goes on past damage. It can resume when the file has grown. */
export class Scanner {
  readonly history: History;
  readonly contents: Contents;
  readonly seen = new Observations();
  /** The end of the last frame read. */
  offset: number;
  /** What follows `offset` is no whole frame. */
  tornTail = false;

  readonly #frame = new Frame();
  #sealedShut = false;
  #finished = false;

  constructor(
    readonly header: Header,
    private readonly options: ScanOptions,
  ) {
    this.offset = header.frame.length;
    this.history = new History(options.sha256, header.logId, this.offset);
    this.contents = new Contents(header.logId, options.keys, options.visitor);
  }

  async scan(file: InputFile, task: Task = this.options): Promise<void> {
    const { sha256, visitor, pool, windowSize = CHUNK_SIZE } = this.options;
    const window = new Window(file, windowSize, { pool });
    const resync = new Resync(file, this.header, this.history, sha256, task);
    this.tornTail = false;
    let reported = this.offset;
    while (this.offset < file.size && !this.#finished && !this.tornTail) {
      if (this.#sealedShut) this.#giveUp(`${file.size - this.offset} bytes follow the seal that closed the log.`);
      else if (this.history.runs.length + this.history.unmatchedSeals + this.seen.breaks > MOST_BREAKS)
        this.#giveUp(TOO_DAMAGED);
      else {
        const parsed = await window.frameAt(this.#frame, this.offset);
        if (parsed !== "frame" || !this.#readSoundFrames(window)) await this.#readSuspectFrame(window, resync);
      }
      if (this.offset - reported < windowSize / 2) continue;
      await visitor?.drain?.();
      task.advance?.(this.offset - reported);
      task.signal?.throwIfAborted();
      reported = this.offset;
    }
    task.advance?.(file.size - reported);
    // A case keeps the scanner of each of thousands of logs, which must not each keep their last window.
    this.#frame.parse(NO_BYTES);
    this.contents.release();
  }

  /** The hot loop. Returns false if it stopped at a frame that needs a closer look, and true if it needs more bytes. */
  #readSoundFrames(window: Window): boolean {
    const frame = this.#frame;
    const { prehashed } = window;
    do {
      const hashAt = prehashed?.hashOf(frame) ?? -1;
      if (frame.type === FrameType.header || (frame.type === FrameType.seal && frame.bytes[frame.end - 1] === 0))
        return false;
      if (hashAt < 0 && mismatchOf(frame, this.options.sha256)) return false;
      this.#accept(frame, undefined, hashAt < 0 ? undefined : prehashed?.ahead.hashes, hashAt);
    } while (!this.#sealedShut && window.parse(frame, this.offset) === "frame");
    return true;
  }

  /** `mismatch` is the content's hash if it is wrong. `hashes` holds the event's hash or the epoch's root, if that is known. */
  #accept(frame: Frame, mismatch: Uint8Array | undefined, hashes?: Uint8Array, hashAt = 0): void {
    const { history, contents, seen, offset } = this;
    const actual = mismatch && toHex(mismatch);
    if (frame.type === FrameType.blob) seen.blob(contents.addBlob(frame, offset, !mismatch), frame, offset, actual);
    else if (frame.type === FrameType.seal) {
      seen.seal(history.lastSeq + 1);
      const seal = history.addSeal(frame, offset, hashes?.slice(hashAt, hashAt + HASH_SIZE));
      this.#sealedShut = seal.matches && history.endsClosed;
    } else {
      const continues = history.addEvent(frame, offset, hashes, hashAt);
      seen.event(contents.addEvent(frame, offset, history.head), continues, actual);
    }
    this.offset += frame.end - frame.start;
  }

  /** Tells an edited frame from one whose length is wrong, from unreadable bytes, and from a write that was cut short. */
  async #readSuspectFrame(window: Window, resync: Resync): Promise<void> {
    const frame = this.#frame;
    const whole = (await window.frameAt(frame, this.offset)) === "frame" && frame.type !== FrameType.header;
    const end = this.offset + frame.end - frame.start;
    if (whole && frame.bytes[frame.end - 1] === 0 && (await window.zerosFrom(end))) {
      this.tornTail = true;
      return;
    }
    if (whole && frame.type === FrameType.seal) return this.#accept(frame, undefined);

    // A wrong length may happen to end where a later frame starts, so the frame's own bytes are searched even then.
    const followed = whole && (await startsFrame(window, end));
    const lost = frame.hasRecord ? new Uint8Array(HASH_SIZE) : undefined;
    if (lost) hashRecord(this.options.sha256, frame.bytes, frame.recordAt, frame.recordEnd, lost, 0);
    const next = await resync.next(this.offset + 1, followed ? end : window.file.size, lost);
    if (next !== undefined) {
      this.seen.damage(this.history.lastSeq + 1, this.offset, next);
      this.offset = next;
    } else if (resync.exhausted && !followed) this.#giveUp(TOO_DAMAGED);
    else if (whole) this.#accept(frame, mismatchOf(frame, this.options.sha256));
    else this.tornTail = true;
  }

  #giveUp(message: string): void {
    this.seen.findings.push({ kind: "damaged", seq: this.history.lastSeq + 1, offset: this.offset, message });
    this.#finished = true;
  }
}

const TOO_DAMAGED = "The file is so damaged from here on that the rest of it was not read.";

const lookahead = new Frame();

async function startsFrame(window: Window, offset: number): Promise<boolean> {
  return offset === window.file.size || (await window.frameAt(lookahead, offset)) === "frame";
}
