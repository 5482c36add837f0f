/** A copy with room for `length` numbers. */
export function resized<Numbers extends Uint8Array | Uint16Array | Int32Array | Float64Array>(
  from: Numbers,
  length: number,
): Numbers {
  const larger = new (from.constructor as new (length: number) => Numbers)(length);
  larger.set(from);
  return larger;
}
