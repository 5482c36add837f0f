import { type BlobContent, FieldScan, Form, scanBlob, suitsKind } from "../format/body-scan.ts";
import { NO_BYTES } from "../format/bytes.ts";
import { DigestMap } from "../format/digest-map.ts";
import { BLOB_KEY_SIZE, ENVELOPE_START, type Keyring, readEnvelope } from "../format/envelope.ts";
import { BodyKey } from "../format/fields.ts";
import { type Frame, Kind } from "../format/frame.ts";

/** `opaque` is for kinds with no fields: close, adopted, and those of later versions. */
export type BodyState = "readable" | "opaque" | "withheld" | "locked" | "unreadable";

/** One event as it is being read. It is overwritten by the next, so a visitor copies what it wants to keep. */
export interface ScannedEvent {
  frame: Frame;
  /** Where the frame starts in the file. */
  offset: number;
  hash: Uint8Array;
  state: BodyState;
  /** Empty unless the state is `readable`. */
  body: FieldScan;
  /** For each blob that the record lists, its number in this log, or -1 if it is absent. */
  blobs: number[];
  lacksBlob: boolean;
  /** The place of a listed blob that does not match its digest, or -1. */
  editedBlob: number;
}

/** Receives a log's contents during verification, so that nothing is read twice. */
export interface Visitor {
  /** First of all. `contents` is what reading events back needs, even before the file has been read to its end. */
  begin?(contents: Contents): void;
  /** Once for each blob that can be read, before the first event that can use it. */
  blob?(number: number, content: BlobContent): void;
  event(event: ScannedEvent): void;
  /** Between windows of the file: a chance to pass work on, and to hold the reader back. */
  drain?(): Promise<void> | void;
}

type BlobState = "content" | "context" | "locked" | "invalid";

const hasFields = (kind: number) => kind <= Kind.message || kind === Kind.note;

/** Reads what is inside bodies and blobs, for logs and bundles alike. Their hashes are the caller's to check. */
export class Contents {
  readonly #numbers = new DigestMap();
  readonly #offsets: number[] = [];
  readonly #states: BlobState[] = [];
  readonly #edited = new Set<number>();
  /** Encrypted blobs wait here for a body that carries their key. */
  readonly #waiting = new Map<number, Uint8Array>();
  readonly #event: Omit<ScannedEvent, "frame" | "hash"> & Partial<ScannedEvent> = {
    offset: 0,
    state: "opaque",
    body: FieldScan.ofBodies(),
    blobs: [],
    lacksBlob: false,
    editedBlob: -1,
  };

  constructor(
    readonly logId: Uint8Array,
    readonly keys: Keyring | undefined,
    private readonly visitor: Visitor | undefined,
  ) {
    visitor?.begin?.(this);
  }

  /** Where the blob with the digest at `at` stands in the file. */
  offsetOf(bytes: Uint8Array, at: number): number | undefined {
    return this.#offsets[this.#numbers.find(bytes, at)];
  }

  /** Returns the blob's number. The first copy of a digest is the one that counts. */
  addBlob(frame: Frame, offset: number, intact: boolean): number {
    const number = this.#numbers.add(frame.bytes, frame.digestAt);
    if (number < this.#offsets.length) return number;
    this.#offsets.push(offset);
    if (!intact) this.#edited.add(number);
    if (frame.bytes[frame.contentAt] === ENVELOPE_START && readEnvelope(frame.bytes, frame.contentAt, frame.end)) {
      this.#states.push("locked");
      if (this.keys) this.#waiting.set(number, frame.content.slice());
    } else this.#states.push(this.#admit(number, scanBlob(frame.bytes, frame.contentAt, frame.end)));
    return number;
  }

  addEvent(frame: Frame, offset: number, hash: Uint8Array): ScannedEvent {
    const event = this.#event as ScannedEvent;
    event.frame = frame;
    event.offset = offset;
    event.hash = hash;
    event.lacksBlob = false;
    event.editedBlob = -1;
    if (event.blobs.length > frame.blobCount) event.blobs.length = frame.blobCount;
    for (let i = 0; i < frame.blobCount; i++) {
      const number = this.#numbers.find(frame.bytes, frame.blobAt(i));
      event.blobs[i] = number;
      if (number < 0) event.lacksBlob = true;
      else if (this.#edited.size > 0 && this.#edited.has(number)) event.editedBlob = i;
    }
    event.state = this.scanBody(frame, event.body, event.blobs);
    this.visitor?.event(event);
    return event;
  }

  /** Lets go of the bytes that the last event stood in. */
  release(): void {
    this.#event.body.scan(NO_BYTES, 0, 0);
  }

  /** Scans an event's body into `body`, decrypting it if a key fits. `blobs` are the numbers of those that it lists. */
  scanBody(frame: Frame, body: FieldScan, blobs = this.#numbersOf(frame)): BodyState {
    body.clear();
    if (frame.contentAt < 0) return "withheld";
    if (!hasFields(frame.kind)) return "opaque";
    if (frame.bytes[frame.contentAt] !== ENVELOPE_START) body.scan(frame.bytes, frame.contentAt, frame.end);
    else {
      const envelope = readEnvelope(frame.bytes, frame.contentAt, frame.end);
      const plain = envelope ? (this.keys?.decryptBody(envelope, this.logId, frame.seq) ?? "locked") : "invalid";
      if (plain === "locked") return "locked";
      if (plain !== "invalid") body.scan(plain, 0, plain.length);
    }
    if (suitsKind(body, frame.kind) && this.#refersWell(body, blobs)) return "readable";
    body.clear();
    return "unreadable";
  }

  #numbersOf(frame: Frame): number[] {
    return Array.from({ length: frame.blobCount }, (_, i) => this.#numbers.find(frame.bytes, frame.blobAt(i)));
  }

  /** Each blob that the body refers to is listed, and is of the form that its field needs. */
  #refersWell(body: FieldScan, blobs: number[]): boolean {
    for (let i = 0; i < body.count; i++) {
      const key = body.keys[i] as number;
      if (body.form[key] !== Form.blob) continue;
      const index = body.number[key] as number;
      const number = blobs[index];
      if (number === undefined) return false;
      if (number < 0 || this.#edited.has(number)) continue;
      if (this.#states[number] === "locked") this.#unlock(number, body, index);
      if (this.#states[number] !== (key === BodyKey.context ? "context" : "content")) return false;
    }
    return true;
  }

  #unlock(number: number, body: FieldScan, index: number): void {
    const stored = this.#waiting.get(number);
    const content = stored && openBlob(stored, body, index, this.keys);
    if (!content) return;
    this.#waiting.delete(number);
    this.#states[number] = this.#admit(number, content);
  }

  #admit(number: number, content: BlobContent | undefined): BlobState {
    if (!content) return "invalid";
    this.visitor?.blob?.(number, content);
    return content.form === "context" ? "context" : "content";
  }
}

/** The content of the `index`th blob that `body` lists, decrypted with the key that the body carries if need be. */
export function openBlob(
  stored: Uint8Array,
  body: FieldScan,
  index: number,
  keys: Keyring | undefined,
): BlobContent | undefined {
  const envelope = readEnvelope(stored);
  if (!envelope) return scanBlob(stored);
  const at = (body.start[BodyKey.blobKeys] as number) + index * BLOB_KEY_SIZE;
  if (!body.has(BodyKey.blobKeys) || at + BLOB_KEY_SIZE > (body.end[BodyKey.blobKeys] as number)) return undefined;
  const plain = keys?.decryptBlob(envelope, body.bytes.subarray(at, at + BLOB_KEY_SIZE));
  return plain && scanBlob(plain);
}
