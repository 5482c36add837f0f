import { type BlobContent, FieldScan, Form } from "../format/body-scan.ts";
import { BodyKey, fieldOf } from "../format/fields.ts";
import { Kind } from "../format/frame.ts";
import { millisecondsOf } from "../format/time.ts";
import type { Database } from "../query/database.ts";
import type { BodyState } from "../verify/contents.ts";
import { type ColumnBuilder, TableBuilder } from "./columns.ts";
import { FieldColumns, textAt, timeAt } from "./field-columns.ts";
import type { Integrity } from "./integrity.ts";
import { Loader, type Sending } from "./loader.ts";
import { Locator } from "./locator.ts";
import { Mirror } from "./mirror.ts";
import {
  BLOB_ROWS,
  type BlobKey,
  BODY_STATES,
  CONTEXT_ROWS,
  EVENT_STORE,
  LOG_ROWS,
  longColumnOf,
  REPEATED_BLOBS,
} from "./tables.ts";

const keyOf = (column: string) => fieldOf(column).key;
const [ARGUMENTS, OUTPUT, TEXT] = [keyOf("arguments"), keyOf("output"), keyOf("text")];
const [DISPATCHED_AT, SAID_AT] = [keyOf("dispatched_at"), keyOf("said_at")];
const [AGENT, SESSION, SOURCE_FILE] = [keyOf("agent"), keyOf("session"), keyOf("source_file")];

/** These bound what waits in memory when rows are large. Each batch is copied several times on its way. */
const MOST_WAITING_BYTES = 16 << 20;
const MOST_WAITING_BLOB_BYTES = 4 << 20;

type Stretch = Omit<BlobContent, "form">;

interface BlobColumns {
  key: ColumnBuilder;
  long: ColumnBuilder;
}

/** A blob as the index knows it. */
export interface IndexedBlob {
  /** In `blob_rows`, or in `context_rows`. */
  id: number;
  stored?: boolean;
  /** Its content, from its frame until the next event, which nearly always is the one to use it. */
  waiting?: Stretch | undefined;
  /** It stands only in the row of the event that first used it. */
  inRow?: boolean;
  /** For a context: its session and agent, within which call ids are unique. */
  caller?: string;
  /** For a context: its events were read from another file, so the recorder's clock says nothing about them. */
  imported?: boolean;
}

export interface EventRow {
  id: number;
  log: number;
  seq: number;
  kind: number;
  recordedAt: number;
  hash: Uint8Array;
  state: BodyState;
  body: FieldScan;
  /** In the order of the record's list. */
  blobs: (IndexedBlob | undefined)[];
  pending: Pick<EventRow, "seq" | "hash" | "recordedAt"> | undefined;
}

export const blobFor = ({ body, blobs }: Pick<EventRow, "body" | "blobs">, key: number): IndexedBlob | undefined =>
  body.form[key] === Form.blob ? blobs[body.number[key] as number] : undefined;

/** Fills the database's tables while the verifier reads, a batch at a time. */
export class EventIndex {
  readonly locator = new Locator();
  readonly mirror = new Mirror();
  readonly #events = new TableBuilder(EVENT_STORE, (table, rows) => this.mirror.stage(table, rows));
  readonly #contexts = new TableBuilder(CONTEXT_ROWS);
  readonly #blobs = new TableBuilder(BLOB_ROWS);
  readonly #repeated = new TableBuilder(REPEATED_BLOBS);
  readonly #logs = new TableBuilder(LOG_ROWS);
  readonly #context = FieldScan.ofContexts();
  readonly #contextFields = new FieldColumns(this.#contexts, this.#context.fields);
  readonly #bodyFields = new FieldColumns(this.#events, FieldScan.ofBodies().fields, {
    [BodyKey.extra]: "extra",
    [BodyKey.note]: "note",
  });
  readonly #columns = {
    id: this.#events.column("id"),
    log: this.#events.column("log"),
    context: this.#events.column("context"),
    seq: this.#events.column("seq"),
    kind: this.#events.column("kind"),
    body: this.#events.column("body"),
    time: this.#events.column("time"),
    recordedAt: this.#events.column("recorded_at"),
    hash: this.#events.column("hash"),
    pendingSeq: this.#events.column("pending_seq"),
    pendingHash: this.#events.column("pending_hash"),
    given: this.#blobColumns("arguments_blob"),
    content: this.#blobColumns("content_blob"),
  };
  #lastBlob = 0;
  #hasRepeats = false;
  /** Since the last sending, in either table. */
  #blobBytes = 0;
  #superseded: number[] = [];
  readonly #loader: Loader | undefined;

  /** `onRows` is called whenever more rows can be queried. Without a database, events are only located. */
  constructor(
    database: Promise<Database> | undefined,
    onRows: () => void,
    private readonly afterFirstRows?: () => Promise<void>,
  ) {
    this.#loader = database && new Loader(database, onRows);
    this.#contexts.column("context").setInteger(this.#contexts.addRow(), 0);
  }

  /** Before its first event, and until it has a verdict. */
  addLog(log: number, file: string): void {
    if (!this.#loader) return;
    const row = this.#logs.addRow();
    this.#logs.column("log").setInteger(row, log);
    this.#logs.column("file").setText(row, file);
    this.#logs.column("integrity").setText(row, "checking" satisfies Integrity);
  }

  /** A number for a blob whose content may be stored later, or never. */
  reserveBlob(): IndexedBlob {
    return { id: ++this.#lastBlob };
  }

  storeContent(log: number, blob: IndexedBlob, { bytes, start, end }: Stretch): void {
    blob.stored = true;
    blob.waiting = undefined;
    if (!this.#loader) return;
    const row = this.#blobs.addRow();
    const [number, owner, content] = this.#blobs.columns as [ColumnBuilder, ColumnBuilder, ColumnBuilder];
    number.setInteger(row, blob.id);
    owner.setInteger(row, log);
    content.setSlice(row, bytes, start, end);
    this.#blobBytes += end - start;
  }

  addContext(log: number, { bytes, start, end }: BlobContent): IndexedBlob {
    const id = ++this.#lastBlob;
    const context = this.#context;
    context.scan(bytes, start, end);
    if (this.#loader) {
      const row = this.#contexts.addRow();
      this.#contexts.column("context").setInteger(row, id);
      this.#contexts.column("log").setInteger(row, log);
      this.#contextFields.fill(row, context);
    }
    return {
      id,
      stored: true,
      caller: JSON.stringify([textAt(context, SESSION), textAt(context, AGENT)]),
      imported: context.has(SOURCE_FILE),
    };
  }

  addEvent(event: EventRow): void {
    if (!this.#loader) return;
    const { body, pending } = event;
    const columns = this.#columns;
    const row = this.#events.addRow();
    const context = blobFor(event, BodyKey.context);
    const clock = context?.imported ? undefined : millisecondsOf((pending ?? event).recordedAt);
    columns.id.setInteger(row, event.id);
    columns.log.setInteger(row, event.log);
    columns.context.setInteger(row, context?.id ?? 0);
    columns.seq.setBigInteger(row, event.seq);
    columns.kind.setByte(row, Math.min(event.kind, 255));
    columns.body.setByte(row, BODY_STATES.indexOf(event.state));
    columns.time.setTime(
      row,
      timeAt(body, DISPATCHED_AT) ?? timeAt(body, SAID_AT) ?? (event.kind <= Kind.message ? clock : undefined),
    );
    // A transcript's working copy has no clock, and says 0.
    if (event.recordedAt > 0) columns.recordedAt.setTime(row, millisecondsOf(event.recordedAt));
    columns.hash.setBytes(row, event.hash);
    if (pending) {
      columns.pendingSeq.setBigInteger(row, pending.seq);
      columns.pendingHash.setBytes(row, pending.hash);
    }
    const [given, content] = [blobFor(event, ARGUMENTS), blobFor(event, event.kind === Kind.message ? TEXT : OUTPUT)];
    // The row of an unfinished call may be taken out again.
    const lasts = event.kind !== Kind.pending;
    if (given) this.#useBlob(row, given, columns.given, lasts);
    if (content) this.#useBlob(row, content, columns.content, lasts);
    this.#bodyFields.fill(row, body);
  }

  /** Takes out a row that was shown as unfinished, now that its action has come. */
  supersede(id: number): void {
    this.#superseded.push(id);
  }

  /** Passes on what is worth a batch. The first rows go at once, so that there is soon something to look at. */
  async drain(): Promise<void> {
    if (!this.#loader) return;
    const first = this.#loader.isEmpty;
    const heavy = this.#events.bytes > MOST_WAITING_BYTES || this.#blobBytes > MOST_WAITING_BLOB_BYTES;
    if (first || heavy || this.#events.hasFullBatch) await this.#loader.send(this.#take(first || heavy), first);
    if (first) await this.afterFirstRows?.();
  }

  async flush(): Promise<void> {
    await this.#loader?.send({ ...this.#take(true), sharesBlobs: this.#hasRepeats }, true);
    this.#hasRepeats = false;
    await this.#loader?.settled();
  }

  #blobColumns(key: BlobKey): BlobColumns {
    return { key: this.#events.column(key), long: this.#events.column(longColumnOf(key)) };
  }

  #useBlob(row: number, blob: IndexedBlob, { key, long }: BlobColumns, lasts: boolean): void {
    key.setInteger(row, blob.id);
    if (blob.waiting && lasts) {
      const { bytes, start, end } = blob.waiting;
      long.setSlice(row, bytes, start, end);
      this.#blobBytes += end - start;
      [blob.waiting, blob.stored, blob.inRow] = [undefined, true, true];
    } else if (blob.inRow) {
      this.#repeated.column("blob").setInteger(this.#repeated.addRow(), blob.id);
      [blob.inRow, this.#hasRepeats] = [false, true];
    }
  }

  /** The other tables always go whole, since the rows that are sent may refer to any of them. */
  #take(partial: boolean): Sending {
    const others = [this.#logs, this.#contexts, this.#blobs, this.#repeated].flatMap((table) => table.take());
    const batches = [...others, ...this.#events.take(partial)];
    const blobBytes = this.#blobBytes;
    this.#blobBytes = 0;
    return { batches, blobBytes, superseded: this.#superseded.splice(0) };
  }
}
