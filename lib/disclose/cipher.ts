import { chacha20poly1305 } from "@noble/ciphers/chacha.js";
import { concatBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { NO_BYTES } from "../format/bytes.ts";
import { type Cipher, type Envelope, readEnvelope } from "../format/envelope.ts";
import type { Frame } from "../format/frame.ts";
import { sameHash } from "../format/merkle.ts";
import { digestOf, HASH_SIZE, type Sha256 } from "../format/sha256.ts";
import { allocate } from "../format/slab.ts";
import { SaltPool } from "../record/log-secrets.ts";
import { blobKeyOf, EVENT_NONCE_SIZE, epochKeyOf, eventKeyOf, expanderOf, KEY_SIZE, logKeyOf } from "./key-schedule.ts";

/** ChaCha20-Poly1305 (RFC 8439) under a key that encrypts one content, with a SHA-256 commitment to that key. */
const CIPHER = 1;

const TAG_SIZE = 16;
const ZERO_NONCE = new Uint8Array(12);

const committed = concatBytes(utf8ToBytes("afr/1 commit"), new Uint8Array(KEY_SIZE));

/** Poly1305 alone would let a writer craft one ciphertext that two keys open to two stories. */
function commitmentOf(sha256: Sha256, key: Uint8Array, commitment = new Uint8Array(HASH_SIZE)): Uint8Array {
  committed.set(key, committed.length - KEY_SIZE);
  sha256.into(committed, commitment, 0);
  return commitment;
}

const expected = new Uint8Array(HASH_SIZE);

export const fits = (sha256: Sha256, envelope: Envelope, key: Uint8Array): boolean =>
  envelope.cipher === CIPHER && sameHash(commitmentOf(sha256, key, expected), envelope.commitment);

/** Undefined if the event's body is plain or withheld. */
export const envelopeOf = ({ bytes, contentAt, end }: Frame): Envelope | undefined =>
  contentAt < 0 ? undefined : readEnvelope(bytes, contentAt, end);

/** `ciphertext` without any nonce before it. Undefined if it is not authentic under this key. */
export function decrypt(key: Uint8Array, ciphertext: Uint8Array): Uint8Array | undefined {
  if (ciphertext.length < TAG_SIZE) return undefined;
  try {
    return chacha20poly1305(key, ZERO_NONCE).decrypt(ciphertext, allocate(ciphertext.length - TAG_SIZE));
  } catch {
    return undefined;
  }
}

/** The `cipher` option of a `LogWriter`. */
export function cipherOf(masterKey: Uint8Array, sha256: Sha256): (logId: Uint8Array) => Cipher {
  const encrypt = (key: Uint8Array, keyEpoch: number, nonce: Uint8Array, plain: Uint8Array): Envelope => {
    const ciphertext = allocate(nonce.length + plain.length + TAG_SIZE);
    ciphertext.set(nonce);
    chacha20poly1305(key, ZERO_NONCE).encrypt(plain, ciphertext.subarray(nonce.length));
    return { cipher: CIPHER, keyEpoch, commitment: commitmentOf(sha256, key), ciphertext };
  };

  return (logId) => {
    const log = expanderOf(logKeyOf(masterKey, logId));
    const nonces = new SaltPool();
    let current = { epoch: 1, expander: expanderOf(epochKeyOf(log, 1)) };
    return {
      encryptBody(plain, seq, epoch) {
        if (epoch !== current.epoch) current = { epoch, expander: expanderOf(epochKeyOf(log, epoch)) };
        const at = nonces.next();
        const nonce = nonces.bytes.subarray(at, at + EVENT_NONCE_SIZE);
        return encrypt(eventKeyOf(current.expander, seq, nonce), epoch, nonce, plain);
      },
      encryptBlob(plain) {
        const key = blobKeyOf(log, digestOf(sha256, plain));
        return { key, envelope: encrypt(key, 0, NO_BYTES, plain) };
      },
    };
  };
}
