import { copyBytes, fromHex, type Hex, sameBytes } from "../format/bytes.ts";
import { resized } from "./resized.ts";

/** Enough of a hash that nobody can make another event with the same. */
const KEPT_HASH_SIZE = 16;

/** Where each event of a case stands in its file, by id. */
export class Locator {
  size = 0;
  #logs = new Int32Array(0);
  #offsets = new Float64Array(0);
  /** 0 where there is none, since the first event completes nothing. */
  #completions = new Int32Array(0);
  #hashes = new Uint8Array(0);

  add(log: number, offset: number, hash: Uint8Array): number {
    const id = this.size++;
    if (id === this.#logs.length) this.#grow(Math.ceil(1.25 * id) + 1024);
    copyBytes(hash, 0, KEPT_HASH_SIZE, this.#hashes, id * KEPT_HASH_SIZE);
    this.#logs[id] = log;
    this.#offsets[id] = offset;
    return id;
  }

  complete(pending: number, action: number): void {
    this.#completions[pending] = action;
  }

  /** The id of the event that the row `id` shows: the action that completed it, if it began as a pending event. */
  shownBy(id: number): number {
    return this.#completions[id] || id;
  }

  /** The id of every row of these logs, in order. */
  *rowIds(logs: ReadonlySet<number>): Generator<number> {
    const completing = new Set<number>();
    for (let id = 0; id < this.size; id++) {
      if (!logs.has(this.#logs[id] as number) || completing.delete(id)) continue;
      if (this.shownBy(id) !== id) completing.add(this.shownBy(id));
      yield id;
    }
  }

  place(id: number): { log: number; offset: number } | undefined {
    const [log, offset] = [this.#logs[id], this.#offsets[id]];
    return id >= this.size || log === undefined || offset === undefined ? undefined : { log, offset };
  }

  hasHash(id: number, hash: Hex): boolean {
    return sameBytes(
      fromHex(hash.slice(0, 2 + 2 * KEPT_HASH_SIZE)),
      0,
      this.#hashes,
      id * KEPT_HASH_SIZE,
      KEPT_HASH_SIZE,
    );
  }

  #grow(room: number): void {
    this.#logs = resized(this.#logs, room);
    this.#offsets = resized(this.#offsets, room);
    this.#completions = resized(this.#completions, room);
    this.#hashes = resized(this.#hashes, room * KEPT_HASH_SIZE);
  }
}
