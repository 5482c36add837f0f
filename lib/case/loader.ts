import { AfrError, messageOf } from "../format/error.ts";
import type { Database } from "../query/database.ts";
import { ROW_GROUP_ROWS, type TableBatch } from "./columns.ts";
import { EVENT_STORE, SHARE_REPEATED_BLOBS, widenEvents } from "./tables.ts";

/** Sendings that the database may lag behind by. Beyond that the verifier waits, so that memory stays bounded. */
const MOST_IN_FLIGHT = 3;

/** Commits at least this often, so that large rows show up too. */
const MOST_UNCOMMITTED_BYTES = 256 << 20;

/** Long texts seldom fill a row group, and DuckDB holds any fewer rows twice while it commits them. */
const MOST_UNCOMMITTED_BLOB_BYTES = 32 << 20;

/**
 * DuckDB has 3.1 GiB, and queries need room. Up to this much is kept as it came, which is quickest to load and to
 * scan; beyond it the tables are compressed, to a third or so.
 */
const MOST_UNCOMPRESSED_BYTES = 1200 << 20;
/** Long texts count for less: they shrink little, and it is the number of events that a query needs room for. */
const BLOB_WEIGHT = 0.5;
const COMPRESS_AGAIN_BYTES = 400 << 20;

export interface Sending {
  batches: readonly TableBatch[];
  /** How much of the batches is the text of blobs. */
  blobBytes: number;
  /** The ids of rows to delete first. */
  superseded: readonly number[];
  /** Copies the repeated blobs out of the rows that hold them. It reads every row, so it waits for the last sending. */
  sharesBlobs?: boolean;
}

/** Any row that was sent since the last flush may be missing. */
export class IndexFailure extends AfrError {}

/** Feeds batches to the database on a connection of its own, a row group to a transaction. */
export class Loader {
  isEmpty = true;
  readonly #connection: Promise<Database>;
  readonly #inFlight: Promise<void>[] = [];
  #transaction: { rows: number; bytes: number; blobBytes: number; due: boolean; onCommit: (() => void)[] } | undefined;
  #optionalColumns = 0;
  #untilCompression = MOST_UNCOMPRESSED_BYTES;

  constructor(
    database: Promise<Database>,
    private readonly onRows: () => void,
  ) {
    this.#connection = database.then((started) => started.connect());
    this.#connection.catch(() => {});
  }

  /** With `show`, the rows are committed whatever their number. */
  async send({ batches, blobBytes, superseded, sharesBlobs }: Sending, show: boolean): Promise<void> {
    const steps: (string | TableBatch)[] = this.#transaction ? [] : ["BEGIN"];
    const transaction = this.#transaction ?? { rows: 0, bytes: 0, blobBytes: 0, due: false, onCommit: [] };
    if (superseded.length > 0) steps.push(`DELETE FROM event_store WHERE id IN (${superseded.join()})`);
    for (const batch of batches) {
      if (batch.optional.length > this.#optionalColumns) {
        // DuckDB cannot commit a transaction that has both deleted from a table and altered it.
        steps.push("COMMIT", widenEvents(batch.optional), "BEGIN");
        transaction.due = true;
        this.#optionalColumns = batch.optional.length;
      }
      steps.push(batch);
      if (batch.onCommit) transaction.onCommit.push(batch.onCommit);
      transaction.bytes += batch.ipc.length;
      if (batch.table === EVENT_STORE.name) transaction.rows += batch.rows;
    }
    if (sharesBlobs) steps.push(SHARE_REPEATED_BLOBS);
    transaction.blobBytes += blobBytes;
    const heavy = transaction.bytes > MOST_UNCOMMITTED_BYTES || transaction.blobBytes > MOST_UNCOMMITTED_BLOB_BYTES;
    const commits = show || transaction.due || transaction.rows >= ROW_GROUP_ROWS || heavy;
    if (commits) steps.push("COMMIT", ...this.#compression(transaction));
    this.#transaction = commits ? undefined : transaction;
    this.isEmpty = false;

    const sending = this.#connection.then(async (database) => {
      // Posted together, since this thread is too busy to post each as the last one ends. They run in order.
      await Promise.all(
        steps.map((step) => (typeof step === "string" ? database.run(step) : database.insert(step.table, step.ipc))),
      );
      if (!commits) return;
      for (const publish of transaction.onCommit) publish();
      this.onRows();
    });
    sending.catch(() => {});
    this.#inFlight.push(sending);
    await this.settled(MOST_IN_FLIGHT);
  }

  /** Waits until no more than `allowed` sendings are left. After a failure, the open transaction is given up. */
  async settled(allowed = 0): Promise<void> {
    try {
      while (this.#inFlight.length > allowed) await this.#inFlight.shift();
    } catch (cause) {
      await Promise.allSettled(this.#inFlight.splice(0));
      this.#transaction = undefined;
      this.#optionalColumns = 0;
      await (await this.#connection).run("ROLLBACK").catch(() => {});
      throw new IndexFailure(`It could not be indexed: ${messageOf(cause)}`, { cause });
    }
  }

  #compression({ bytes, blobBytes }: { bytes: number; blobBytes: number }): string[] {
    this.#untilCompression -= bytes - (1 - BLOB_WEIGHT) * blobBytes;
    if (this.#untilCompression > 0) return [];
    this.#untilCompression = COMPRESS_AGAIN_BYTES;
    return ["CHECKPOINT"];
  }
}
