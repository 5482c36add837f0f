import { closeSync, constants, fstatSync, ftruncateSync, openSync, writeFileSync, writeSync } from "node:fs";
import { basename } from "node:path";
import { toHex } from "../../format/bytes.ts";
import { Frame } from "../../format/frame.ts";
import { HEADER_READ_SIZE, type Header, readHeader } from "../../format/header.ts";
import { sameHash } from "../../format/merkle.ts";
import { digestOf } from "../../format/sha256.ts";
import { nodeSha256 as sha256 } from "../../platform/node.ts";
import { LogWriter, newHeader, type WriterOptions } from "../writer.ts";
import { requireMasterKey, userCipher } from "./encryption.ts";
import { FrameFile } from "./frame-file.ts";
import type { Head, Marks } from "./head.ts";
import { examine, type Found, mark } from "./reopen.ts";

export interface PartOptions extends Pick<WriterOptions, "signer" | "epochSize" | "mask" | "now"> {
  /** With the user's master key. A log that is already encrypted stays so without this. */
  encrypt?: boolean | undefined;
}

export interface PartPlace {
  path: string;
  /** Its number in the series, from 1. */
  part: number;
  /** What the file should hold. */
  head?: Head | undefined;
  /** For its header, if the file is new. */
  previousLog?: Uint8Array | undefined;
}

const frame = new Frame();

/** One file of a log, and the writer that stands at its end. Whoever uses it holds the lock. */
export class LogPart {
  readonly path: string;
  readonly part: number;
  readonly header: Header;
  readonly writer: LogWriter;
  readonly encrypted: boolean;
  /** It was already closed in favour of a next part. */
  readonly continued: boolean = false;
  /** When the first of the unsealed events that it found was recorded. */
  readonly unsealedSince: number | undefined;
  /** The bytes that are in the file. */
  size = 0;
  /** The last event that is in the file. */
  storedSeq = 0;

  readonly #inode: number;
  #file: number | undefined;
  #marks: Marks = { sealAt: 0, envelopeAt: 0 };
  /** What a failed write left over. It goes first the next time. */
  #unwritten: Uint8Array | undefined;

  /** Takes up the log in a file, or starts one if the file is missing or empty. */
  static open(place: PartPlace, options: PartOptions): LogPart {
    const file = openSync(place.path, constants.O_RDWR | constants.O_CREAT, 0o600);
    try {
      return new LogPart(file, place, options);
    } catch (error) {
      closeSync(file);
      throw error;
    }
  }

  private constructor(file: number, { path, part, head, previousLog }: PartPlace, options: PartOptions) {
    const { size, ino } = fstatSync(file);
    [this.path, this.part, this.#file, this.#inode] = [path, part, file, ino];
    const writerOptions = () => ({ ...options, sha256, cipher: this.encrypted ? userCipher() : undefined });
    if (size === 0 && !head) {
      this.encrypted = !!options.encrypt;
      this.header = newHeader({ ...options, sha256 }, previousLog);
      this.writer = LogWriter.create(writerOptions(), this.header);
      return;
    }
    const frames = new FrameFile(file, size);
    this.header = readHeader(frames.read(0, HEADER_READ_SIZE), path, sha256);
    const own = head && sameHash(head.logId, this.header.logId) ? head : undefined;
    const found = examine(path, frames, this.header, options.signer, own);
    if (found.marks.envelopeAt && !found.closed)
      requireMasterKey(path, this.header.logId, frames.frameAt(found.marks.envelopeAt));
    this.encrypted = !!options.encrypt || found.marks.envelopeAt > 0;
    this.writer = new LogWriter(writerOptions(), found.state);
    this.writer.closed = found.closed;
    this.size = found.end;
    this.storedSeq = found.state.seq;
    this.continued = found.continued;
    this.unsealedSince = found.unsealedSince;
    this.#marks = found.marks;
    if (!found.closed) this.#recover(file, found, own);
  }

  /** Where the file stands, once all has been written. */
  get head(): Head {
    const { logId, seq, head: hash, previousSeal: sealHash } = this.writer.state();
    return { logId, part: this.part, seq, hash, sealHash, closed: this.writer.closed, ...this.#marks };
  }

  get written(): boolean {
    return this.writer.buffered === 0 && !this.#unwritten;
  }

  /** Opens the file again by its path. False if it is no longer as this left it. */
  resume(): boolean {
    try {
      this.#file = openSync(this.path, "r+");
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ENOENT") return false;
      throw error;
    }
    const { size, ino } = fstatSync(this.#file);
    if (size !== this.size || ino !== this.#inode) this.release();
    return this.#file !== undefined;
  }

  /** Appends all that the writer holds, or nothing. */
  write(): void {
    const file = this.#file as number;
    const bytes = this.#unwritten ? Buffer.concat([this.#unwritten, this.writer.take()]) : this.writer.take();
    try {
      for (let done = 0; done < bytes.length; ) done += writeSync(file, bytes, done, undefined, this.size + done);
    } catch (error) {
      this.#unwritten = new Uint8Array(bytes);
      ftruncateSync(file, this.size);
      throw error;
    }
    for (let at = 0; frame.parse(bytes, at) === "frame"; at = frame.end) mark(this.#marks, frame, this.size + at);
    this.#unwritten = undefined;
    this.size += bytes.length;
    this.storedSeq = this.writer.seq;
  }

  release(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
  }

  #recover(file: number, { state, end, tail, vouched, lost }: Found, head: Head | undefined): void {
    const { writer } = this;
    const recovered = tail.length > 0 ? setAside(this.path, end, tail) : undefined;
    if (recovered) ftruncateSync(file, end);
    // This comes first, so that no seal can cover those events and not this one. After a loss it covers at least its
    // own place, which another event once held: such a log must never read as verified.
    if (vouched < state.seq || lost) writer.adopt(vouched + 1, Math.max(state.seq, vouched + 1));
    if (lost && head) writer.note({ type: "lost", lastSeq: head.seq, hash: toHex(head.hash) });
    if (recovered) writer.note({ type: "recovered", ...recovered });
  }
}

function setAside(path: string, offset: number, tail: Uint8Array) {
  const digest = toHex(digestOf(sha256, tail));
  const side = `${path}.torn-${offset}-${digest.slice(2, 18)}`;
  writeFileSync(side, tail, { mode: 0o600, flush: true });
  return { bytes: tail.length, sha256: digest, movedTo: basename(side) };
}
