import { evidenceFormatOf } from "../case/formats.ts";
import { AfrError, messageOf } from "../format/error.ts";
import { heldIfSmall, type InputFile, memoryFile, type Task } from "../format/input-file.ts";
import type { Sha256 } from "../format/sha256.ts";
import type { EvidenceFormat } from "../verify/evidence.ts";
import { Allowance, isArchive, MOST_ARCHIVE_DEPTH, unpack, wholeFile } from "./archives.ts";
import { headOf, type Input, inputOf } from "./input.ts";
import { recognise, type TranscriptFile } from "./recognise.ts";

/** A file that could not be used, and why. */
export interface Refusal {
  name: string;
  message: string;
  /** It starts as a log or a bundle does, whatever its name. */
  isEvidence?: boolean;
}

/** A file that carries its own proof. */
export interface Sealed {
  file: InputFile;
  format: EvidenceFormat;
}

export interface Sorted {
  sealed: Sealed[];
  transcripts: TranscriptFile[];
  refusals: Refusal[];
}

interface SortOptions extends Task {
  sha256: Sha256;
}

/** Enough to hide the wait for each file's first bytes. */
const FILES_AT_ONCE = 32;

/** Tells what each file is, by its content, and looks inside archives. One bad file does not stop the others. */
export async function sortFiles(files: readonly InputFile[], options: SortOptions): Promise<Sorted> {
  const items: (Sealed | TranscriptFile | Refusal)[][] = [];
  for (let at = 0; at < files.length; at += FILES_AT_ONCE) {
    const inputs = files.slice(at, at + FILES_AT_ONCE).map(inputOf);
    items.push(...(await Promise.all(inputs.map((input) => sort(input, new Allowance(input), 0, options)))));
  }
  const all = items.flat();
  return {
    sealed: all.filter((item) => "format" in item),
    transcripts: all.filter((item) => "importer" in item),
    refusals: all.filter((item) => "message" in item),
  };
}

async function sort(
  input: Input,
  allowance: Allowance,
  depth: number,
  options: SortOptions,
): Promise<(Sealed | TranscriptFile | Refusal)[]> {
  const { name } = input;
  options.signal?.throwIfAborted();
  try {
    const held = input.file ? inputOf(await heldIfSmall(input.file)) : input;
    const head = await headOf(held);
    if (isArchive(head)) {
      if (depth === MOST_ARCHIVE_DEPTH) throw new AfrError(`${name} lies inside more than ${depth} archives.`);
      const items = [];
      for (const inner of await unpack(input, head, allowance, options)) {
        items.push(await sort(inner, allowance, depth + 1, options));
        allowance.spend(0);
      }
      if (items.length === 0) throw new AfrError(`${name} holds no files.`);
      return items.flat();
    }
    const format = await evidenceFormatOf(held.file ?? memoryFile(name, head), head);
    if (format) return [{ file: await wholeFile(input, options), format }];
    return [{ ...(await recognise(held, head, options.sha256, options)), input }];
  } catch (error) {
    options.signal?.throwIfAborted();
    options.advance?.(input.size);
    return [
      { name, message: error instanceof AfrError ? error.message : `${name} cannot be read: ${messageOf(error)}` },
    ];
  }
}
