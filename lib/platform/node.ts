import { createHash, createHmac, hash } from "node:crypto";
import { digestOf, HASH_SIZE, type Sha256 } from "../format/sha256.ts";

const BLOCK_SIZE = 64;

const hmac = (key: Uint8Array, data: Uint8Array | string) => createHmac("sha256", key).update(data).digest();

export const nodeSha256: Sha256 = {
  into(data, out, at) {
    // A string comes back several times faster than a Buffer, which needs memory outside the heap.
    const digest = hash("sha256", data, "binary");
    for (let i = 0; i < HASH_SIZE; i++) out[at + i] = digest.charCodeAt(i);
  },
  stream: async () => createHash("sha256"),
  derivedMac(secret, salt, info) {
    // HKDF's two steps, for one block of output (RFC 5869 §2). `hkdfSync` takes ten times as long at its first call.
    return keyedMac(hmac(hmac(salt, secret), `${info}\x01`));
  },
};

/** Each new blob needs the HMAC of a digest. As its two hashes (RFC 2104), that spares making an `Hmac` object. */
function keyedMac(key: Uint8Array): (data: Uint8Array) => Uint8Array {
  const padded = (pad: number) => new Uint8Array(BLOCK_SIZE + HASH_SIZE).map((_, i) => pad ^ (key[i] ?? 0));
  const [inner, outer] = [padded(0x36), padded(0x5c)];
  return (data) => {
    if (data.length !== HASH_SIZE) return hmac(key, data);
    inner.set(data, BLOCK_SIZE);
    nodeSha256.into(inner, outer, BLOCK_SIZE);
    return digestOf(nodeSha256, outer);
  };
}
