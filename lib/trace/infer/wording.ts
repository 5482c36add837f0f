// The same value is spelled one way in YAML, another in JSON inside JSON, and a third in a URL. So texts are compared
// as runs of words, with escapes undone and case, punctuation and line breaks left out.

/** Where a match stands in a text, as it was recorded. */
export interface Excerpt {
  before: string;
  match: string;
  after: string;
}

export type Span = readonly [start: number, end: number];

const ESCAPE =
  /\\{1,8}(?:\r?\n[ \t]*|\\?[nrt "'/]|u[\da-f]{4}|x[\da-f]{2})|(?:%[\da-f]{2}){1,1200}|&(?:#x?[\da-f]{1,6}|amp|lt|gt|quot|apos|nbsp);/gi;

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const ANY_WORD = new RegExp(
  String.raw`[${UNSPACED}]|(?![${UNSPACED}])[\p{L}\p{N}](?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}\p{Cf}]){0,999}`,
  "gu",
);
const ASCII_WORD = /[a-z\d]{1,1000}/gi;
const NOT_ASCII = /[^\0-\x7f]/;
/** Arrows, dashes and ticks are common in text that is otherwise ASCII, and are part of no word. */
const NOT_ASCII_IN_WORD = new RegExp(String.raw`[^\0-\x7f](?<=[\p{L}\p{N}\p{M}\p{Cf}${UNSPACED}])`, "u");

const CONTEXT = 70;
const LONGEST_MATCH = 400;

function unescaped(code: string): string {
  if (code.startsWith("%")) return new URLSearchParams(`v=${code}`).get("v") as string;
  const body = code.replace(/^\\+|^&|;$/g, "");
  // A YAML string that is folded with a backslash goes on with no gap.
  if (/^\r?\n/.test(body)) return "";
  const number = /^(?:u|#?x)([\da-f]+)$/i.exec(body)?.[1];
  const point = number ? Number.parseInt(number, 16) : body.startsWith("#") ? Number(body.slice(1)) : undefined;
  if (point !== undefined) return point <= 0x10ffff ? String.fromCodePoint(point) : " ";
  return /^[nr]$/i.test(body) ? "\n" : /^["'/]$/.test(body) ? body : " ";
}

const folded = (word: string) =>
  word
    .normalize("NFKD")
    .replace(/[\p{M}\p{Cf}]/gu, "")
    .toLowerCase();

export function wordsOf(plain: string): string[] {
  if (!NOT_ASCII_IN_WORD.test(plain)) return plain.toLowerCase().match(ASCII_WORD) ?? [];
  return (plain.match(ANY_WORD) ?? []).map((word) => (NOT_ASCII.test(word) ? folded(word) : word.toLowerCase()));
}

/** Words with a space on either side of each, so that `includes` finds whole words only. */
export const keyOf = (words: readonly string[]): string => ` ${words.join(" ")} `;

const plainOf = (text: string): string => text.replace(ESCAPE, unescaped);

export class Wording {
  /** With its escapes undone. Spans count in this. */
  readonly plain: string;
  #key: string | undefined;

  constructor(readonly text: string) {
    this.plain = plainOf(text);
  }

  words(): string[] {
    const words = wordsOf(this.plain);
    this.#key ??= keyOf(words);
    return words;
  }

  has(key: string): boolean {
    if (this.#key === undefined) this.words();
    return (this.#key as string).includes(key);
  }

  /** Where the words of `key` first stand. */
  find(key: string): Span | undefined {
    const wanted = key.trim().split(" ");
    const words = this.words();
    const first = words.findIndex((_, at) => wanted.every((word, i) => words[at + i] === word));
    if (first < 0) return undefined;
    let [count, start] = [0, 0];
    for (const match of this.plain.matchAll(NOT_ASCII.test(this.plain) ? ANY_WORD : ASCII_WORD)) {
      if (count === first) start = match.index;
      if (++count === first + wanted.length) return [start, match.index + match[0].length];
    }
    return undefined;
  }

  excerpt([from, to]: Span): Excerpt {
    const start = this.#recorded(from, "start");
    const end = Math.min(this.#recorded(to, "end"), start + LONGEST_MATCH);
    const squeezed = (a: number, b: number) => this.text.slice(Math.max(0, a), b).replace(/\s+/g, " ").toWellFormed();
    return {
      before: (start > CONTEXT ? "…" : "") + squeezed(start - CONTEXT, start),
      match: squeezed(start, end),
      after: squeezed(end, end + CONTEXT) + (end + CONTEXT < this.text.length ? "…" : ""),
    };
  }

  /** The place in the recorded text of a place in the plain one. */
  #recorded(place: number, side: "start" | "end"): number {
    let shift = 0;
    for (const match of this.text.matchAll(ESCAPE)) {
      const { length } = unescaped(match[0]);
      // An escape that stands for nothing belongs to neither end of a match.
      if (match.index - shift >= place + (side === "start" && length === 0 ? 1 : 0)) break;
      shift += match[0].length - length;
    }
    return place + shift;
  }
}
