import { concatBytes } from "@noble/hashes/utils.js";
import { AfrError, messageOf } from "../format/error.ts";
import { type Json, parseJson } from "../format/json.ts";
import { excessOf } from "./row-size.ts";

/** Of one line or one document. A string can hold about twice this. */
const MOST_ROW_BYTES = 250 << 20;
/** A document written with no indentation has many lines that look like its end. */
const MOST_FALSE_ENDS = 4;

const JOINED_LINES = 4096;

const LINE_FEED = 10;
const ESCAPED_SURROGATE = /\\u[dD][89a-fA-F]/;
const ESCAPES = /\\(?:u[dD][89abAB]..\\u[dD][c-fC-F]|(u[dD][89a-fA-F])|.)/g;

// It drops a byte order mark from the start of each line, where joining files leaves them.
const decoder = new TextDecoder();

export interface RowVisitor {
  /** A top-level list is given item by item, each with its JSON Pointer. */
  row(value: Json, line: number, pointer: string): void;
  broken(line: number, cause: string, last: boolean): void;
  /** A value that was too costly to parse. */
  excessive(line: number, why: string): void;
  altered?(line: number, how: string): void;
}

/** Whether a file's values stand one to a line, or spread over many as in a document. */
export function isLineForm(head: Uint8Array): boolean {
  const lines = decoder
    .decode(head)
    .split("\n", 20)
    .filter((line) => line.trim());
  const [first = ""] = lines;
  const isWhole = (line: string) => /^\s*(\{.*\}|\[.*\])\s*$/s.test(line);
  if (lines.length < 2 || isWhole(first) || !/^\s*[[{]/.test(first)) return true;
  // Either a document opens here, or the first line is broken.
  return !/[[{,]\s*$/.test(first) && lines.slice(1, 3).some(isWhole);
}

/** Splits bytes into JSON values. It holds one value at a time, and goes on past any that is broken. */
export class RowReader {
  #line = 0;
  #partial: Uint8Array[] = [];
  #partialBytes = 0;
  #document: string[] = [];
  #firstLine = 0;
  #documentLength = 0;
  #falseEnds = 0;

  constructor(
    private readonly name: string,
    private readonly lineForm: boolean,
    private readonly visitor: RowVisitor,
  ) {}

  /** Stops at the end of a line once `enough` says so, and cannot go on after that. */
  push(chunk: Uint8Array, enough?: () => boolean): void {
    let start = 0;
    for (let end = chunk.indexOf(LINE_FEED); end >= 0; end = chunk.indexOf(LINE_FEED, start)) {
      if (end === start && this.lineForm && this.#partial.length === 0) this.#line++;
      else this.#take(this.#joined(chunk.subarray(start, end)), false);
      if (enough?.()) return;
      start = end + 1;
    }
    if (start === chunk.length) return;
    this.#partial.push(chunk.subarray(start));
    this.#partialBytes += chunk.length - start;
    this.#refuseOversize(this.#partialBytes);
  }

  end(): void {
    this.#take(this.#joined(new Uint8Array(0)), true);
  }

  #joined(tail: Uint8Array): string {
    if (this.#partial.length === 0) return decoder.decode(tail);
    this.#partialBytes = 0;
    return decoder.decode(concatBytes(...this.#partial.splice(0), tail));
  }

  #take(text: string, last: boolean): void {
    const line = ++this.#line;
    if (this.lineForm) {
      const cause = text.trim() && this.#parse(text, line);
      if (cause) this.visitor.broken(line, cause, last);
      return;
    }
    if (this.#document.length === 0 && !text.trim()) return;
    if (this.#document.length === 0) this.#firstLine = line;
    this.#document.push(text);
    // Short lines take many times their length, until they are joined.
    if ((line - this.#firstLine) % JOINED_LINES === JOINED_LINES - 1)
      this.#document.push(this.#document.splice(-JOINED_LINES).join("\n"));
    this.#documentLength += text.length + 1;
    this.#refuseOversize(this.#documentLength);
    // Span exporters and `jq` write one indented document after another.
    if (!last && !(/^[\]}]\s*$/.test(text) && this.#falseEnds < MOST_FALSE_ENDS)) return;
    const first = this.#firstLine;
    const cause = this.#parse(this.#document.join("\n"), first);
    if (cause && last) this.visitor.broken(first, cause, true);
    else if (cause) this.#falseEnds++;
    else [this.#document, this.#documentLength, this.#falseEnds] = [[], 0, 0];
  }

  /** Returns why the text is not JSON, if it is not. */
  #parse(text: string, line: number, mended = false): string | undefined {
    const excess = excessOf(text);
    if (excess) {
      this.visitor.excessive(line, excess);
      return undefined;
    }
    let value: Json;
    try {
      value = parseJson(text);
    } catch (error) {
      const quoted = mended ? text : quoteNonFinite(text);
      if (quoted === text) return whereBroken(text, line, messageOf(error));
      return this.#parse(quoted, line, true);
    }
    if (this.visitor.altered) {
      if (mended) this.visitor.altered(line, "NaN and Infinity are not JSON, and are kept as text");
      if (text.includes("\ufffd"))
        this.visitor.altered(line, "Text holds U+FFFD, the mark of bytes that were not UTF-8");
      if (hasLoneSurrogate(text)) this.visitor.altered(line, "A lone surrogate is stored as U+FFFD");
    }
    if (!Array.isArray(value)) this.visitor.row(value, line, "");
    else for (const [i, item] of value.entries()) this.visitor.row(item, line, `/${i}`);
    return undefined;
  }

  #refuseOversize(size: number): void {
    if (size <= MOST_ROW_BYTES) return;
    throw new AfrError(
      `${this.name} has a line or document of more than ${MOST_ROW_BYTES >> 20} MiB, at line ${this.#line + 1}. Split it into lines.`,
    );
  }
}

/** Python writes these words bare, and many agents are written in it. */
function quoteNonFinite(json: string): string {
  if (!/NaN|Infinity/.test(json)) return json;
  let inString = false;
  return json.replace(/\\.|"|NaN|-?Infinity/g, (token) => {
    if (token === '"') inString = !inString;
    return inString || token.length < 3 ? token : `"${token}"`;
  });
}

function hasLoneSurrogate(json: string): boolean {
  if (!ESCAPED_SURROGATE.test(json)) return false;
  for (const [, lone] of json.matchAll(ESCAPES)) if (lone) return true;
  return false;
}

/** The engine's own message is not passed on, because it quotes the text, which may hold a secret. */
function whereBroken(text: string, firstLine: number, message: string): string {
  const position = Number(/position (\d+)/.exec(message)?.[1]);
  if (position >= text.trimEnd().length || /end of/.test(message)) return "it ends too soon";
  const line = position >= 0 ? firstLine + text.slice(0, position).split("\n").length - 1 : undefined;
  return line ? `there is a syntax error at line ${line}` : "there is a syntax error";
}
