import { textOf, viewOf } from "../format/bytes.ts";
import { CborWriter } from "../format/cbor-writer.ts";

export interface Found {
  trigger: string;
  /** In the text's own characters. */
  at: number;
}

/** A trigger that may start at a gram, or `back` bytes before it. */
interface Candidate {
  trigger: string;
  back: number;
  next: Candidate | undefined;
}

const NONE: readonly Found[] = [];

/** A longer text is read a piece at a time, since a hostile one may be nothing but triggers. */
const PIECE = 1 << 18;
const LONGEST_TRIGGER = 64;

/** A word's low three bytes in 15 bits, with letter case folded. A collision costs only a failed comparison. */
const gramOf = (word: number) => Math.imul(word & 0x1f1f1f, 0x9e3779b1) >>> 17;

/**
 * Finds where any of some ASCII words starts in a text, in any letter case. It reads the text's UTF-8 four bytes at a
 * time, and looks in a table at every second byte. One regular expression for all the words is slower.
 */
export class TriggerFinder {
  readonly #firstOfGram = new Uint16Array(1 << 15);
  readonly #candidates: (Candidate | undefined)[] = [undefined];
  readonly #scratch = new CborWriter();

  /** Each has from 3 to 64 characters, and none is the start of another. */
  constructor(triggers: readonly string[]) {
    // The last one added is tried first, so those that start earlier are found earlier.
    for (const back of [0, 1])
      for (const trigger of triggers) {
        const code = (i: number) => trigger.charCodeAt(back + i) << (8 * i);
        const known = code(0) | code(1) | code(2);
        const alone = this.#candidates.push({ trigger, back, next: undefined }) - 1;
        // Where the gram runs past the trigger's end, its last byte may be anything.
        for (let any = back + 2 < trigger.length ? 0 : 31; any >= 0; any--) {
          const gram = gramOf(known | (any << 16));
          const next = this.#candidates[this.#firstOfGram[gram] as number];
          this.#firstOfGram[gram] = next ? this.#candidates.push({ trigger, back, next }) - 1 : alone;
        }
      }
  }

  /** In order. A control character may be taken for a sign. */
  all(text: string): Iterable<Found> {
    return text.length > PIECE ? this.#inPieces(text) : this.#inPiece(text);
  }

  *#inPieces(text: string): Generator<Found> {
    for (let from = 0; from < text.length; from += PIECE)
      for (const { trigger, at } of this.#inPiece(text.slice(from, from + PIECE + LONGEST_TRIGGER)))
        if (at < PIECE) yield { trigger, at: from + at };
  }

  #inPiece(text: string): readonly Found[] {
    const out = this.#scratch.reset().utf8(text);
    const size = out.reserve(8);
    const bytes = out.buffer;
    const view = viewOf(bytes);
    const table = this.#firstOfGram;
    let found: Found[] | undefined;
    for (let i = nextGram(view, table, 0, size); i < size; i = nextGram(view, table, i + 2, size)) {
      let candidate = this.#candidates[table[gramOf(view.getInt32(i, true))] as number];
      for (; candidate; candidate = candidate.next) {
        const { trigger } = candidate;
        const start = i - candidate.back;
        if (!spells(bytes, start, size, trigger)) continue;
        found ??= [];
        // Past ASCII, bytes and characters differ in number. Each earlier place with this spelling has been found.
        const spelled = size === text.length ? undefined : textOf(bytes.subarray(start, start + trigger.length));
        found.push({ trigger, at: spelled ? text.indexOf(spelled, (found.at(-1)?.at ?? -1) + 1) : start });
      }
    }
    return found ?? NONE;
  }
}

function nextGram(view: DataView, table: Uint16Array, from: number, size: number): number {
  for (let i = from; i < size; i += 4) {
    const word = view.getInt32(i, true);
    const next = view.getInt32(i + 2, true);
    if (table[gramOf(word)] !== 0) return i;
    if (table[gramOf(next)] !== 0) return i + 2;
  }
  return size;
}

function spells(bytes: Uint8Array, at: number, end: number, word: string): boolean {
  if (at < 0 || at + word.length > end) return false;
  for (let i = 0; i < word.length; i++) if (((bytes[at + i] as number) ^ word.charCodeAt(i)) & ~32) return false;
  return true;
}
