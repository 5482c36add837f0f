import { AfrError } from "../format/error.ts";
import { type Action, type AgentEvent, type ImportedSource, isAction } from "../format/event.ts";
import type { Task } from "../format/input-file.ts";
import { isObject, type Json } from "../format/json.ts";
import type { Sha256 } from "../format/sha256.ts";
import { counted } from "../format/visible.ts";
import type { LogWriter } from "../record/writer.ts";
import type { SeqRange } from "../verify/ranges.ts";
import type { Finding } from "../verify/verdict.ts";
import { distinctFiles, Repeats } from "./copies.ts";
import { Delegations } from "./delegations.ts";
import { familiesOf, plainName, startOf } from "./families.ts";
import type { Importer } from "./importer.ts";
import { type Lane, merge } from "./merge.ts";
import { FORMAT_NAMES, stemOf } from "./names.ts";
import { failureToRead, readFile, UnreadableFile } from "./read-file.ts";
import type { TranscriptFile } from "./recognise.ts";
import { type FormatSummary, IMPORT_STATEMENT, type Imported, type ImportReport, Remarks } from "./report.ts";
import type { Refusal } from "./sort-files.ts";
import { type Entry, type Shared, Transcript } from "./transcript.ts";

export interface ImportOptions extends Task {
  sha256: Sha256;
  /** For events that name none of their own. */
  environment?: string | undefined;
  /** The files that were given and cannot be read, for the report. */
  unread?: readonly Refusal[];
}

export interface ImportResult extends Imported {
  name: string;
  findings: Finding[];
  /** What the findings put in doubt, when one file was imported. */
  doubted: SeqRange[];
}

const MOST_OPEN_FAMILIES = 16;
const MOST_OPEN_FILES_OF_A_FAMILY = 64;
const STORED_AT_ONCE = 1 << 20;
const MOST_LISTED = 1000;

/** Stores a log. Each chunk is good only until the next is asked for. */
type Store = (chunks: AsyncIterable<Uint8Array>) => Promise<void>;

/** Writes the files' events to a new log, and closes it. */
export async function importTranscripts(
  given: readonly TranscriptFile[],
  writer: LogWriter,
  store: Store,
  options: ImportOptions,
): Promise<ImportResult> {
  const { distinct, copies } = await distinctFiles(given, options.sha256, options);
  const job = new ImportJob(distinct, writer, options);
  for (const { input } of copies) {
    job.remarks.add("routine", "A file with the same content as another", { file: input.name });
    options.advance?.(input.size);
  }
  await store(job.chunks());
  return job.result as ImportResult;
}

/**
 * Events cannot be taken back out of a log. So when a file breaks off, it is added to `unread` and the others are
 * imported afresh, less any more that would break off. Gives undefined if none is left.
 */
export async function withReadable<Result>(
  files: readonly TranscriptFile[],
  unread: Refusal[],
  task: Task,
  attempt: (files: readonly TranscriptFile[]) => Promise<Result>,
): Promise<Result | undefined> {
  if (files.length === 0) return undefined;
  try {
    return await attempt(files);
  } catch (error) {
    if (!(error instanceof UnreadableFile)) throw error;
    const readable: TranscriptFile[] = [];
    for (const file of files) {
      const failure = file.input === error.file ? error : await failureToRead(file.input, task);
      if (failure) unread.push({ name: file.input.name, message: failure.message });
      else readable.push(file);
    }
    return withReadable(readable, unread, task, attempt);
  }
}

class ImportJob implements Shared {
  readonly remarks = new Remarks();
  readonly delegations = new Delegations();
  readonly sha256: Sha256;
  result: ImportResult | undefined;
  readonly #repeats = new Repeats(this.remarks);
  readonly #folder: string;
  readonly #formats = new Map<Importer, FormatSummary>();
  readonly #sources = new Map<TranscriptFile, ImportedSource>();
  readonly #findings: { file: string; finding: Finding }[] = [];
  readonly #doubted: SeqRange[] = [];
  readonly #names: Set<string>;
  #opened = 0;
  #failed = 0;
  #unfinished = 0;

  constructor(
    private readonly files: readonly TranscriptFile[],
    private readonly writer: LogWriter,
    private readonly options: ImportOptions,
  ) {
    this.sha256 = options.sha256;
    this.#names = new Set(files.map(({ input }) => plainName(input.name)));
    this.#folder = commonFolder(files.map(({ input }) => input.name));
    for (const { importer } of files) {
      const summary = this.#formats.get(importer) ?? summaryOf(importer, options.environment);
      summary.files++;
      this.#formats.set(importer, summary);
    }
  }

  hasFile(name: string): boolean {
    return this.#names.has(name);
  }

  tampering: Shared["tampering"] = (file, finding, doubted) => {
    this.#findings.push({ file, finding });
    for (const position of doubted) this.#doubted.push([position, position]);
  };

  /** The notes come last, because the sources' hashes are known only then. So the nth event has `seq` n. */
  async *chunks(): AsyncGenerator<Uint8Array> {
    const { writer } = this;
    const lanes = familiesOf(this.files).map((family) => ({
      start: startOf(family[0]),
      open: () => merge(this.#lanesOf(family), MOST_OPEN_FILES_OF_A_FAMILY),
    }));
    for await (const entries of merge(lanes, MOST_OPEN_FAMILIES)) {
      for (const entry of entries) this.#write(entry);
      if (writer.buffered >= STORED_AT_ONCE) yield writer.take();
    }
    this.result = this.#conclude();
    const { name, sources, report } = this.result;
    writer.note({ type: "name", name });
    writer.note({ type: "import", statement: IMPORT_STATEMENT, sources, report: report as unknown as Json });
    writer.close();
    yield writer.take();
  }

  #conclude(): ImportResult {
    const formats = [...this.#formats.values()];
    const subagents = this.delegations.conclude(this.remarks);
    const report: ImportReport = {
      actions: formats.reduce((sum, { actions }) => sum + actions, 0),
      messages: formats.reduce((sum, { messages }) => sum + messages, 0),
      failed: this.#failed,
      unfinished: this.#unfinished,
      subagents,
      formats,
      remarks: this.remarks.list(),
      unread: this.options.unread?.slice(0, MOST_LISTED) ?? [],
      findings: this.#findings.slice(0, MOST_LISTED).map(({ file, finding }) => ({ file, ...finding })),
    };
    const sources = this.files.flatMap((file) => this.#sources.get(file) ?? []);
    const findings = this.#findings.map(({ finding }) => finding);
    return { name: nameOf(this.files, this.#folder), sources, report, findings, doubted: this.#doubted };
  }

  #lanesOf(family: readonly TranscriptFile[]): Lane[] {
    return family.map((file) => ({ start: startOf(file), open: () => this.#read(file) }));
  }

  async *#read(file: TranscriptFile): AsyncGenerator<Entry[]> {
    const format = this.#formats.get(file.importer) as FormatSummary;
    const { name } = file.input;
    const label = stemOf(name.slice(this.#folder.length));
    const out = new Transcript({ name, label, format, number: this.#opened++, family: file.place.family }, this);
    yield* readFile(file, out, this.options, (source) => this.#sources.set(file, source));
  }

  #write(entry: Entry): void {
    const { event, format, source } = entry;
    const { writer, options } = this;
    try {
      if (this.#repeats.isRepeat(entry)) return;
      writer.append(options.environment === undefined ? event : inEnvironment(event, options.environment));
    } catch (error) {
      if (!(error instanceof AfrError)) throw error;
      this.remarks.add("lost", error.message.replace(/\.$/, ""), source);
      return;
    }
    if (isAction(event)) this.#count(event, entry);
    else format.messages++;
  }

  #count(action: Action, { format, source }: Entry): void {
    format.actions++;
    if (action.effects?.failed === true) this.#failed++;
    if (action.pending !== true) return;
    this.#unfinished++;
    this.remarks.add("missing", "A call has no result on record", source);
  }
}

function summaryOf({ format, cannotSupply, caveat }: Importer, environment: string | undefined): FormatSummary {
  const lacking = cannotSupply.filter((column) => column !== "environment" || environment === undefined);
  return {
    format,
    label: FORMAT_NAMES[format],
    files: 0,
    actions: 0,
    messages: 0,
    cannotSupply: lacking,
    ...(caveat && { caveat }),
  };
}

function inEnvironment(event: AgentEvent, environment: string): AgentEvent {
  const { contextProvenance: context = {} } = event;
  if (!isObject(context) || context.environment !== undefined) return event;
  return { ...event, contextProvenance: { ...context, environment } };
}

/** With its last `/`, or empty. */
function commonFolder(names: readonly string[]): string {
  const folderOf = (path: string) => path.slice(0, path.lastIndexOf("/") + 1);
  let folder = folderOf(names[0] ?? "");
  for (const name of names) while (!name.startsWith(folder)) folder = folderOf(folder.slice(0, -1));
  return folder;
}

function nameOf(files: readonly TranscriptFile[], folder: string): string {
  const first = files[0]?.input.name.slice(folder.length) ?? "";
  if (files.length === 1) return first;
  return /([^/]*[^/.][^/]*)\/$/.exec(folder)?.[1] ?? `${first} and ${counted(files.length - 1, "other file")}`;
}
