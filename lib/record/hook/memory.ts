import { createCipheriv, createDecipheriv, createHmac } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { concatBytes } from "@noble/hashes/utils.js";
import { textOf } from "../../format/bytes.ts";
import type { DelegationProvenance } from "../../format/event.ts";
import { type Json, parseJson, stringifyJson } from "../../format/json.ts";
import { homePath } from "../../platform/home.ts";
import { fileNameOf } from "../live-logs.ts";

/** A call that has a pending event and no outcome. */
export interface OpenCall {
  callId: string;
  agentId: string;
  toolName: string;
  toolArguments: Json | undefined;
  /** Of its pending event. */
  hash: string;
  at: number;
  /** A permission request was made for it. */
  asked?: boolean;
}

interface Kinds {
  call: OpenCall;
  /** By the sub-agent's id. */
  agent: DelegationProvenance;
  address: number[];
}

const CIPHER = "aes-256-gcm";
const NONCE_SIZE = 12;
const TAG_SIZE = 16;

/**
 * What one hook process leaves for a later one of the same conversation, a file for each item. It is used under the
 * log's lock. Arguments are kept before masking, so the files are encrypted.
 */
export class HookMemory {
  readonly #folder: string;
  readonly #key: Buffer;

  constructor(sessionId: string, privateKey: Uint8Array) {
    this.#folder = homePath("hooks", fileNameOf(sessionId));
    this.#key = createHmac("sha256", privateKey).update(`afr/1 hook memory ${sessionId}`).digest();
  }

  get<Kind extends keyof Kinds>(kind: Kind, id: string): Kinds[Kind] | undefined {
    return this.#read(this.#path(kind, id));
  }

  set<Kind extends keyof Kinds>(kind: Kind, id: string, item: Kinds[Kind]): void {
    const nonce = crypto.getRandomValues(new Uint8Array(NONCE_SIZE));
    const cipher = createCipheriv(CIPHER, this.#key, nonce);
    const sealed = [nonce, cipher.update(stringifyJson(item)), cipher.final(), cipher.getAuthTag()];
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    writeFileSync(this.#path(kind, id), concatBytes(...sealed), { mode: 0o600 });
  }

  takeCall(id: string): OpenCall | undefined {
    const call = this.get("call", id);
    if (call) unlinkSync(this.#path("call", id));
    return call;
  }

  /** Latest first. */
  calls(): OpenCall[] {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    return readdirSync(this.#folder)
      .flatMap((name) => (name.startsWith("call-") && this.#read<OpenCall>(join(this.#folder, name))) || [])
      .sort((a, b) => b.at - a.at);
  }

  clear(): void {
    rmSync(this.#folder, { recursive: true, force: true });
  }

  #path(kind: keyof Kinds, id: string): string {
    return join(this.#folder, `${kind}-${fileNameOf(id)}`);
  }

  /** What is missing, cut short or changed is simply not known. The log holds the pending event in any case. */
  #read<Item>(path: string): Item | undefined {
    try {
      const bytes = new Uint8Array(readFileSync(path));
      const decipher = createDecipheriv(CIPHER, this.#key, bytes.subarray(0, NONCE_SIZE), { authTagLength: TAG_SIZE });
      decipher.setAuthTag(bytes.subarray(-TAG_SIZE));
      const plain = concatBytes(decipher.update(bytes.subarray(NONCE_SIZE, -TAG_SIZE)), decipher.final());
      return parseJson(textOf(plain)) as Item;
    } catch {
      return undefined;
    }
  }
}
