/**
 * A bit for each `id`. While a case is opening, sets that were made a moment apart differ in length, and a row beyond
 * the end is not in the set. Sets are shared, so only the function that makes one adds to it.
 */
export class RowSet {
  private constructor(private readonly words: Int32Array) {}

  /** With room for the ids below `size`. */
  static of(size: number, ids: ArrayLike<number> = []): RowSet {
    const rows = new RowSet(new Int32Array(Math.ceil(size / 32)));
    for (let i = 0; i < ids.length; i++) rows.add(ids[i] as number);
    return rows;
  }

  /** The ids whose code has a 1 in `passes`. */
  static passing(codes: Uint16Array | Int32Array, passes: Uint8Array): RowSet {
    const words = new Int32Array(Math.ceil(codes.length / 32));
    for (let at = 0, id = 0; at < words.length; at++) {
      let word = 0;
      for (const end = Math.min(id + 32, codes.length); id < end; id++)
        word |= (passes[codes[id] as number] as number) << id;
      words[at] = word;
    }
    return new RowSet(words);
  }

  has(id: number): boolean {
    return (((this.words[id >> 5] as number) >> id) & 1) === 1;
  }

  add(id: number): void {
    (this.words[id >> 5] as number) |= 1 << id;
  }

  and(other: RowSet): RowSet {
    return this.#combine(other, (a, b) => a & b);
  }

  or(other: RowSet): RowSet {
    return this.#combine(other, (a, b) => a | b);
  }

  without(other: RowSet): RowSet {
    return this.#combine(other, (a, b) => a & ~b);
  }

  get size(): number {
    let size = 0;
    for (const word of this.words) {
      // Sums the bits in pairs, then in fours, and then across the bytes.
      const pairs = word - ((word >>> 1) & 0x55555555);
      const fours = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
      size += Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
    }
    return size;
  }

  /** In order. */
  ids(): Int32Array {
    const [ids, { words }] = [new Int32Array(this.size), this];
    for (let at = 0, next = 0; at < words.length; at++) {
      for (let word = words[at] as number; word !== 0; word &= word - 1)
        ids[next++] = 32 * at + 31 - Math.clz32(word & -word);
    }
    return ids;
  }

  #combine({ words }: RowSet, combine: (a: number, b: number) => number): RowSet {
    const result = new Int32Array(Math.max(this.words.length, words.length));
    for (let at = 0; at < result.length; at++) result[at] = combine(this.words[at] ?? 0, words[at] ?? 0);
    return new RowSet(result);
  }
}
