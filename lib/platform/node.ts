import { createHash, createHmac, hash } from "node:crypto";
import { HASH_SIZE, type Sha256 } from "../format/sha256.ts";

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
    const key = hmac(hmac(salt, secret), `${info}\x01`);
    return (data) => hmac(key, data);
  },
};
