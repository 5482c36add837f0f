import { CborWriter } from "../format/cbor-writer.ts";
import { DigestMap } from "../format/digest-map.ts";
import { type Cipher, writeEnvelope } from "../format/envelope.ts";
import { SALT_SIZE } from "../format/fields.ts";
import { digestOf, HASH_SIZE, type Sha256 } from "../format/sha256.ts";
import { allocate } from "../format/slab.ts";

export interface StoredBlob {
  digest: Uint8Array;
  /** In an encrypted log. */
  key: Uint8Array | undefined;
  /** Until its frame has been written. */
  stored: Uint8Array | undefined;
}

/** A second copy of a blob is allowed, so a writer forgets them all now and then and its memory stays bounded. */
const MOST_REMEMBERED = 1 << 17;

/** Makes each distinct content into one blob, `[salt, content]`. */
export class BlobStore {
  #known = new DigestMap();
  #blobs: StoredBlob[] = [];
  readonly #plain = new CborWriter(4096);
  readonly #contentHash = new Uint8Array(HASH_SIZE);

  constructor(
    private readonly sha256: Sha256,
    private readonly saltMac: (contentHash: Uint8Array) => Uint8Array,
    private readonly cipher: Cipher | undefined,
  ) {}

  /** Write one CBOR item to the result, then call `finish`. */
  begin(): CborWriter {
    this.#plain.reset().array(2).bytes(this.#contentHash, 0, SALT_SIZE);
    return this.#plain;
  }

  finish(): StoredBlob {
    const plain = this.#plain.written;
    this.sha256.into(plain.subarray(2 + SALT_SIZE), this.#contentHash, 0);
    if (this.#blobs.length === MOST_REMEMBERED) {
      this.#known = new DigestMap();
      this.#blobs = [];
    }
    const number = this.#known.add(this.#contentHash, 0);
    this.#blobs[number] ??= this.#store(plain);
    return this.#blobs[number];
  }

  #store(plain: Uint8Array): StoredBlob {
    plain.set(this.saltMac(this.#contentHash).subarray(0, SALT_SIZE), 2);
    const encrypted = this.cipher?.encryptBlob(plain);
    const stored = encrypted
      ? writeEnvelope(new CborWriter(plain.length + 128), encrypted.envelope).written
      : copyOf(plain);
    return { digest: digestOf(this.sha256, stored), key: encrypted?.key, stored };
  }
}

function copyOf(bytes: Uint8Array): Uint8Array {
  const copy = allocate(bytes.length);
  copy.set(bytes);
  return copy;
}
