const SLAB_SIZE = 1 << 16;
let slab = new Uint8Array(0);
let slabUsed = 0;

/** Fresh bytes, aligned as the cipher likes them. A buffer of its own for each event would be memory outside the heap. */
export function allocate(size: number): Uint8Array {
  if (size > SLAB_SIZE / 16) return new Uint8Array(size);
  if (slabUsed + size > slab.length) {
    slab = new Uint8Array(SLAB_SIZE);
    slabUsed = 0;
  }
  const start = slabUsed;
  slabUsed += (size + 7) & ~7;
  return slab.subarray(start, start + size);
}
