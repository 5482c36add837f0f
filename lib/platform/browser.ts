import { hkdf } from "@noble/hashes/hkdf.js";
import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { utf8ToBytes } from "@noble/hashes/utils.js";
import { createSHA256 } from "hash-wasm";
import { HASH_SIZE, type Sha256 } from "../format/sha256.ts";

/** WebCrypto is asynchronous, and a promise for each of three small hashes per event costs more than the hashing. */
export async function loadBrowserSha256(): Promise<Sha256> {
  const hasher = await createSHA256();
  // Each is a WebAssembly instance, too costly to make for every file of a folder.
  const spare: (typeof hasher)[] = [];
  return {
    into(data, out, at) {
      out.set(hasher.init().update(data).digest("binary"), at);
    },
    derivedMac(secret, salt, info) {
      const keyed = hmac.create(sha256, hkdf(sha256, secret, salt, utf8ToBytes(info), HASH_SIZE));
      return (data) => keyed.clone().update(data).digest();
    },
    async stream() {
      const own = (spare.pop() ?? (await createSHA256())).init();
      return {
        update: (data) => void own.update(data),
        digest() {
          const digest = own.digest("binary");
          spare.push(own);
          return digest;
        },
      };
    },
  };
}
