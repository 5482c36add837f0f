// What dist/hook.cjs has in place of modules that are slow to load. `scripts/build.mjs` lists those.
import { randomFillSync, randomUUID } from "node:crypto";

/** The first use of the global of this name would load all of WebCrypto. */
export const crypto = { getRandomValues: randomFillSync, randomUUID };

/** The script's own `require` looks in the same folders. */
export const createRequire = (): NodeJS.Require => require;

/** Importing `node:process` would copy each of its properties. */
export default process;

type Sha3 = typeof import("@noble/hashes/sha3.js");
type Encryption = typeof import("../record/store/encryption.ts");

// These are set up when a hook first seals, and when a log is encrypted.
const sha3 = () => require("@noble/hashes/sha3.js") as Sha3;
const encryption = () => require("../record/store/encryption.ts") as Encryption;

export const keccak_256 = (bytes: Uint8Array): Uint8Array => sha3().keccak_256(bytes);
export const userCipher: Encryption["userCipher"] = (...args) => encryption().userCipher(...args);
export const requireMasterKey: Encryption["requireMasterKey"] = (...args) => encryption().requireMasterKey(...args);
