import { SIGNED_TOKEN_PREFIX } from "../format/fields.ts";
import { stringifyJson, toJson } from "../format/json.ts";
import { hasTrigger, kindOf, replaceSecrets, secretUnder } from "./secrets.ts";

/** As it stands in a log: `[masked api-key 3fa85f6457174562]`. */
export const MASK = /\[masked [a-z-]+ [0-9a-f]{16}\]/;

const WHOLE_MASK = new RegExp(`^${MASK.source}$`);

/** Deeper values, and so cycles, go the careful way. */
const DEEPEST_PLAIN = 32;

const MOST_KNOWN_KEYS = 4096;
const LONGEST_KNOWN_KEY = 64;

/** A tag for a secret that is the same each time, and that nobody without the key can compute for a guess. */
export type Fingerprint = (secret: string) => string;

/** Turns values into the text that is stored: with no lone surrogate and, given a fingerprint, no credential. */
export class Masker {
  /** How many secrets have been masked. */
  count = 0;
  readonly #fingerprint: Fingerprint | undefined;
  readonly #ordinaryKeys = new Set<string>();

  constructor(fingerprint?: Fingerprint) {
    this.#fingerprint = fingerprint;
  }

  text(text: string): string {
    return this.#fingerprint ? replaceSecrets(text, this.#mask) : text;
  }

  /** The JSON of any value. */
  json(value: unknown): string {
    const { count } = this;
    if (this.#isPlain(value, undefined, 0)) return JSON.stringify(value);
    this.count = count;
    return stringifyJson(toJson(value, (item, key) => this.#member(item, key)));
  }

  /** For the fields that hold authority. Any token but our signed ones may be usable by whoever reads it. */
  token(token: string): string {
    const keep = !this.#fingerprint || token === "" || token.startsWith(SIGNED_TOKEN_PREFIX) || WHOLE_MASK.test(token);
    return keep ? token : this.#mask(token);
  }

  /** Whether a value is JSON already and has nothing to change, as nearly all have. Then it need not be copied. */
  #isPlain(value: unknown, key: string | undefined, depth: number): boolean {
    if (typeof value === "string") return this.#member(value, key) === value;
    if (typeof value !== "object" || value === null)
      return value === null || typeof value === "number" || typeof value === "boolean";
    if (depth === DEEPEST_PLAIN) return false;
    if (Array.isArray(value))
      return value.constructor === Array && value.every((item) => this.#isPlain(item, key, depth + 1));
    if (value.constructor !== Object) return false;
    for (const name in value) {
      const item = (value as Record<string, unknown>)[name];
      const ordinary = this.#isOrdinary(name);
      if (!ordinary && this.#member(name, undefined) !== name) return false;
      if (!this.#isPlain(item ?? null, ordinary ? undefined : name, depth + 1)) return false;
    }
    return true;
  }

  /** Whether a key neither holds a secret nor announces one. The same few keys come again and again. */
  #isOrdinary(key: string): boolean {
    if (this.#ordinaryKeys.has(key)) return true;
    if (key.length > LONGEST_KNOWN_KEY || !key.isWellFormed() || hasTrigger(key)) return false;
    if (this.#ordinaryKeys.size === MOST_KNOWN_KEYS) this.#ordinaryKeys.clear();
    this.#ordinaryKeys.add(key);
    return true;
  }

  #member(given: string, key: string | undefined): string {
    const text = given.toWellFormed();
    const secret = this.#fingerprint && key !== undefined ? secretUnder(key, text) : undefined;
    return secret === undefined ? this.text(text) : text.slice(0, -secret.length) + this.#mask(secret);
  }

  readonly #mask = (secret: string): string => {
    this.count++;
    return `[masked ${kindOf(secret)} ${this.#fingerprint?.(secret)}]`;
  };
}
