import { type BlobContent, FieldScan } from "../format/body-scan.ts";
import { BodyKey, fieldOf } from "../format/fields.ts";
import { Kind } from "../format/frame.ts";
import type { InputFile } from "../format/input-file.ts";
import type { Sha256 } from "../format/sha256.ts";
import type { Contents, ScannedEvent, Visitor } from "../verify/contents.ts";
import type { SeqRange } from "../verify/ranges.ts";
import { EventReader } from "../verify/reread.ts";
import { blobFor, type EventIndex, type EventRow, type IndexedBlob } from "./event-index.ts";
import { textAt } from "./field-columns.ts";

const CALL_ID = fieldOf("call_id").key;

/** More than an event uses. Each keeps its window of the file in memory. */
const MOST_WAITING_BLOBS = 4;

interface OpenCall {
  row: EventRow;
  /** A copy of its plain body. */
  body: Uint8Array;
  indexed: boolean;
}

/** Turns one log's events into rows. A pending event is held back, and shares a row with the action that completes it. */
export class LogIndexer implements Visitor {
  contents: Contents | undefined;
  readonly #blobs: (IndexedBlob | undefined)[] = [];
  readonly #waiting: IndexedBlob[] = [];
  readonly #open = new Map<string, OpenCall>();
  readonly #held = FieldScan.ofBodies();
  readonly #listed: (IndexedBlob | undefined)[] = [];

  /** Blobs that were first met before the range, and the first event in it that lists each. */
  readonly #late = new Map<IndexedBlob, { offset: number; place: number }>();
  #lastSeq = 0;

  constructor(
    private readonly index: EventIndex,
    private readonly log: number,
    /** Events outside it are verified, and get no row. */
    readonly range: SeqRange | undefined,
  ) {}

  begin(contents: Contents): void {
    this.contents = contents;
  }

  blob(number: number, content: BlobContent): void {
    while (this.#blobs.length < number) this.#blobs.push(undefined);
    const blob = content.form === "context" ? this.index.addContext(this.log, content) : this.index.reserveBlob();
    this.#blobs[number] = blob;
    if (blob.stored || !this.#wants(this.#lastSeq + 1)) return;
    if (this.#waiting.length === MOST_WAITING_BLOBS) this.#storeWaiting();
    blob.waiting = content;
    this.#waiting.push(blob);
  }

  event(event: ScannedEvent): void {
    this.#index(event);
    if (this.#waiting.length > 0) this.#storeWaiting();
  }

  #index({ frame, offset, hash, state, body, blobs }: ScannedEvent): void {
    const { index, log } = this;
    const { seq, kind, recordedAt } = frame;
    this.#lastSeq = seq;
    if (!this.#wants(seq)) return;
    const listed = this.#listed;
    for (let i = 0; i < blobs.length; i++)
      listed[i] = (blobs[i] as number) < 0 ? undefined : this.#blobs[blobs[i] as number];
    if (this.range) this.#noteLateBlobs(offset, blobs.length);
    const id = index.locator.add(log, offset, hash);
    const row: EventRow = { id, log, seq, kind, recordedAt, hash, state, body, blobs: listed, pending: undefined };

    const key = kind === Kind.pending || (kind === Kind.action && this.#open.size > 0) ? callKey(row) : undefined;
    const open = key === undefined ? undefined : this.#open.get(key);
    if (key !== undefined && kind === Kind.pending) {
      // The id has been used again, so the earlier call can no longer finish.
      if (open) this.#indexUnfinished(open);
      const kept = { ...row, hash: hash.slice(), blobs: listed.slice(0, blobs.length), body: this.#held };
      this.#open.set(key, { row: kept, body: body.bytes.slice(body.from, body.to), indexed: false });
      return;
    }
    if (key !== undefined && open) {
      this.#open.delete(key);
      if (open.indexed) index.supersede(open.row.id);
      index.locator.complete(open.row.id, id);
      row.id = open.row.id;
      row.pending = open.row;
    }
    index.addEvent(row);
  }

  drain(): Promise<void> {
    return this.index.drain();
  }

  /** At the end of the file, the calls still open get their rows. */
  async finish(file: InputFile, sha256: Sha256): Promise<void> {
    this.#storeWaiting();
    const reader = this.contents && new EventReader(file, this.contents, sha256);
    for (const [blob, { offset, place }] of this.#late) {
      const content = await reader?.blob(offset, place);
      if (content) this.index.storeContent(this.log, blob, content);
      await this.index.drain();
    }
    this.#late.clear();
    for (const open of this.#open.values()) this.#indexUnfinished(open);
    await this.index.drain();
  }

  /** What no row has taken in. */
  #storeWaiting(): void {
    for (const blob of this.#waiting.splice(0)) if (blob.waiting) this.index.storeContent(this.log, blob, blob.waiting);
  }

  #wants(seq: number): boolean {
    return !this.range || (seq >= this.range[0] && seq <= this.range[1]);
  }

  #noteLateBlobs(offset: number, count: number): void {
    for (const [place, blob] of this.#listed.slice(0, count).entries()) {
      if (blob && !blob.stored && !blob.waiting && !this.#late.has(blob)) this.#late.set(blob, { offset, place });
    }
  }

  #indexUnfinished(open: OpenCall): void {
    if (open.indexed) return;
    open.indexed = true;
    this.#held.scan(open.body, 0, open.body.length);
    this.index.addEvent(open.row);
  }
}

/** An imported call is always one event, and transcripts reuse ids, so imported events are never paired. */
function callKey(row: EventRow): string | undefined {
  const context = blobFor(row, BodyKey.context);
  const callId = context?.imported ? undefined : textAt(row.body, CALL_ID);
  return callId ? (context?.caller ?? "[null,null]") + callId : undefined;
}
