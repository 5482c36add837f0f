import { Kind } from "../format/frame.ts";
import type { InputFile, Task } from "../format/input-file.ts";
import type { Sha256 } from "../format/sha256.ts";
import { distinctFiles } from "../importers/copies.ts";
import { kernelJson } from "../importers/formats/kernel-json.ts";
import { withReadable } from "../importers/import.ts";
import { FORMAT_NAMES } from "../importers/names.ts";
import type { TranscriptFile } from "../importers/recognise.ts";
import type { Imported } from "../importers/report.ts";
import { type Refusal, sortFiles } from "../importers/sort-files.ts";
import { workingCopy } from "../importers/working-copy.ts";
import type { Visitor } from "../verify/contents.ts";
import type { EvidenceFormat } from "../verify/evidence.ts";
import { scanLog } from "../verify/log.ts";
import { amend, blankVerdict } from "../verify/verdict.ts";

export type { Refusal };

/** Something that can be checked and indexed. */
export interface Evidence {
  /** The file that events are read back from. */
  file: InputFile;
  check: EvidenceFormat["check"];
  /** For transcripts, of which `file` is a working copy. */
  origin?: Imported & { files: readonly TranscriptFile[] };
  /** Open evidence whose files this has taken in, and which must now be closed. */
  replaces?: readonly Evidence[];
}

export interface IntakeOptions extends Task {
  sha256: Sha256;
  /** False where only files that carry their own proof are wanted. */
  transcripts: boolean;
  /** What the case holds already. A transcript is read together with the open files of its session. */
  open?: readonly Evidence[];
}

/** Sorts what the user gave into evidence and refusals. One bad file does not stop the others. */
export async function* intake(files: readonly InputFile[], options: IntakeOptions): AsyncGenerator<Evidence | Refusal> {
  const { sealed, transcripts, refusals } = await sortFiles(files, options);
  yield* refusals;
  for (const { file, format } of sealed) {
    options.signal?.throwIfAborted();
    yield { file, check: format.check };
  }
  const chained = transcripts.filter(({ importer }) => importer === kernelJson);
  for (const file of chained) yield* opened([file], [], options);

  const plain = transcripts.filter(({ importer }) => importer !== kernelJson);
  if (options.transcripts) yield* opened(plain, refusals, options);
  else yield* plain.map(refuseTranscript);
}

function refuseTranscript({ input: { name }, importer }: TranscriptFile): Refusal {
  const message = `${name} is a transcript (${FORMAT_NAMES[importer.format]}), which holds no proof to check. \`afr import\` seals it into a log.`;
  return { name, message };
}

async function* opened(
  given: readonly TranscriptFile[],
  refusals: readonly Refusal[],
  options: IntakeOptions,
): AsyncGenerator<Evidence | Refusal> {
  if (given.length === 0) return;
  const { replaces, kept } = await relatedEvidence(given, options);
  const unread = [...refusals];
  const evidence = await withReadable([...kept, ...given], unread, options, (files) =>
    evidenceOf(files, unread, options),
  );
  yield* unread.slice(refusals.length);
  if (evidence) yield { ...evidence, replaces };
}

/** The open transcripts that these files repeat or add to, and those of their files that are not given again. */
async function relatedEvidence(given: readonly TranscriptFile[], { open = [], sha256, signal }: IntakeOptions) {
  const kinOf = ({ place, headHash, importer }: TranscriptFile) =>
    importer === kernelJson || place.side ? undefined : (place.family ?? headHash);
  const kin = new Set(given.flatMap((file) => kinOf(file) ?? []));
  const replaces = open.filter(({ origin }) => origin?.files.some((file) => kin.has(kinOf(file) ?? "")));
  const earlier = replaces.flatMap(({ origin }) => origin?.files ?? []);
  if (earlier.length === 0) return { replaces, kept: [] };
  // A browser can no longer read a file that has grown since it was dropped, and its new copy holds all that it did.
  const startOf = ({ input, headHash }: TranscriptFile) => `${headHash} ${input.name}`;
  const sizes = new Map(given.map((file) => [startOf(file), file.input.size]));
  const isGivenAgain = (file: TranscriptFile) => (sizes.get(startOf(file)) ?? 0) > file.input.size;
  const distinct = new Set((await distinctFiles([...given, ...earlier], sha256, { signal })).distinct);
  return { replaces, kept: earlier.filter((file) => distinct.has(file) && !isGivenAgain(file)) };
}

async function evidenceOf(
  files: readonly TranscriptFile[],
  unread: Refusal[],
  options: IntakeOptions,
): Promise<Evidence> {
  const { file, sources, report, findings, doubted } = await workingCopy(files, { ...options, unread });
  const form = files[0]?.importer === kernelJson ? "kernel-json" : "transcript";
  const verdict = amend(
    { ...blankVerdict(file.name, form), events: report.actions + report.messages },
    { reasons: ["weak-format"], findings, quarantined: doubted },
  );
  return {
    file,
    origin: { files, sources, report },
    async check(copy, scanOptions) {
      // The scan only feeds the index. Progress was counted in the bytes of the transcripts themselves.
      const { visitor } = scanOptions;
      if (visitor) await scanLog(copy, { ...scanOptions, advance: undefined, visitor: withoutOwnEvents(visitor) });
      return { verdict };
    },
  };
}

/** A working copy's notes and its close event are not in the evidence, and get no rows. */
function withoutOwnEvents(visitor: Visitor): Visitor {
  return {
    begin: (contents) => visitor.begin?.(contents),
    blob: (number, content) => visitor.blob?.(number, content),
    event(event) {
      if (event.frame.kind <= Kind.message) visitor.event(event);
    },
    drain: () => visitor.drain?.(),
  };
}
