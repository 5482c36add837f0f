import { toHex } from "../format/bytes.ts";
import { AfrError } from "../format/error.ts";
import type { Task } from "../format/input-file.ts";
import { isObject } from "../format/json.ts";
import { digestOf, type Sha256 } from "../format/sha256.ts";
import { IMPORTERS } from "./formats.ts";
import type { Importer, Place } from "./importer.ts";
import type { Input } from "./input.ts";
import { FORMATS_READ } from "./names.ts";
import { isLineForm, RowReader } from "./rows.ts";

/** A file of a known format, of which only the start has been read. */
export interface TranscriptFile {
  input: Input;
  importer: Importer;
  lineForm: boolean;
  place: Place;
  /** Of its first bytes. Files that differ here are not the same file. */
  headHash: string;
}

/** The first rows are often bookkeeping. */
const MOST_ROWS_SAMPLED = 500;
const ROWS_BEFORE_FALLBACK = 10;

/** By content alone. Throws an error that lists the formats if it is none of them. */
export async function recognise(input: Input, head: Uint8Array, sha256: Sha256, task: Task): Promise<TranscriptFile> {
  const refuse = (why: string) => new AfrError(`${input.name} ${why}. ${FORMATS_READ}`);
  if (head.length === 0) throw refuse("is empty");
  if (head.subarray(0, 8).includes(0) || String.fromCharCode(...head.subarray(257, 263)).match(/^ustar[\0 ]/)) {
    throw refuse("is not UTF-8 text");
  }
  const lineForm = isLineForm(head);
  const { importer, place = {}, broken, excess } = await sample(input, head, lineForm, task);
  if (importer) return { input, importer, lineForm, place, headHash: toHex(digestOf(sha256, head)) };
  if (excess) throw new AfrError(`${input.name} ${excess}.`);
  const meantAsJson = /^\s*[[{]/.test(new TextDecoder().decode(head.subarray(0, 64)));
  throw refuse(broken && meantAsJson ? `is not valid JSON: ${broken}` : "is in no known format");
}

async function sample(input: Input, head: Uint8Array, lineForm: boolean, { signal }: Task) {
  const found: { importer?: Importer | undefined; place?: Place | undefined; broken?: string; excess?: string } = {};
  let rows = 0;
  const enough = () => {
    const { importer, place } = found;
    if (rows >= MOST_ROWS_SAMPLED) return true;
    return importer?.fallback ? rows >= ROWS_BEFORE_FALLBACK && !!place : !!importer && (!importer.place || !!place);
  };
  const reader = () =>
    new RowReader(input.name, lineForm, {
      row(row) {
        if (enough()) return;
        rows++;
        if (!isObject(row)) return;
        const importer =
          found.importer?.fallback === true || !found.importer
            ? IMPORTERS.find((one) => one.recognises(row))
            : undefined;
        if (importer && importer !== found.importer) Object.assign(found, { importer, place: undefined });
        found.place ??= found.importer?.place?.(row, input.name);
      },
      broken(_, cause) {
        rows++;
        found.broken ??= cause;
      },
      excessive(line, why) {
        rows++;
        found.excess ??= `has a value at line ${line} that is ${why}`;
      },
    });

  // The head is in hand already, and is enough for most files.
  reader().push(head, enough);
  if (enough()) return found;
  rows = 0;
  const whole = reader();
  for await (const chunk of input.chunks({ signal }, 1 << 17)) {
    whole.push(chunk, enough);
    if (enough()) return found;
  }
  whole.end();
  return found;
}
