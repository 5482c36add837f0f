import { blobFile, type InputFile, type Task } from "../format/input-file.ts";
import { loadBrowserSha256 } from "../platform/browser.ts";
import { browserHashPool } from "../platform/browser-hash-pool.ts";
import { Database } from "../query/database.ts";
import { factsOf, type VerdictFacts } from "../verify/explain.ts";
import type { SeqRange } from "../verify/ranges.ts";
import type { Trust } from "../verify/verdict.ts";
import type { CaseRefusal } from "./capacity.ts";
import { Case } from "./case.ts";
import { type ApiName, pageApi } from "./page-api.ts";
import { type ServedFile, servedFile } from "./session.ts";

/** A dropped file with its path in the drop, or one that the local server holds. */
export type PageFile = { name: string; blob: Blob } | ServedFile;

export interface ExhibitSummary {
  log: number;
  name: string;
  size: number;
  /** Set if only these events have rows. The verdict is of the whole. */
  range: SeqRange | null;
  /** Null while it is being checked. */
  verdict: VerdictFacts | null;
}

export interface CaseState {
  exhibits: ExhibitSummary[];
  refusals: CaseRefusal[];
  /** Rises whenever a query may give another answer. */
  revision: number;
  /** In bytes, while files are being opened. */
  progress: { done: number; total: number } | null;
}

export type Opening = "ready" | "cancelled";

/** Each report is drawn, on a core that reading could use. */
const PROGRESS_INTERVAL_MS = 250;

/** An opening of this many bytes takes seconds, and can spare the page a moment. */
const LONG_OPENING = 64 << 20;
const LONGEST_DRAWING_MS = 600;

const inputFileOf = (file: PageFile): InputFile => ("blob" in file ? blobFile(file.name, file.blob) : servedFile(file));

function startDatabase(): Promise<Database> {
  const base = new URL("/duckdb/", self.location.origin).href;
  return Database.start(new Worker(`${base}duckdb-browser-eh.worker.js`), `${base}duckdb-eh.wasm`);
}

/** The worker's side of the page: one case, kept off the main thread. Closing a case is ending the worker. */
export class CaseHost {
  readonly #database = startDatabase();
  readonly #case = loadBrowserSha256().then(
    (sha256) =>
      new Case({
        sha256,
        pool: browserHashPool,
        database: this.#database,
        onChange: () => void this.#publish(true),
        afterFirstRows: () => this.#letPageDraw(),
      }),
  );
  #listener: (state: CaseState) => unknown = () => {};
  #opening = new AbortController();
  #openings = 0;
  #progress = { done: 0, total: 0 };
  #revision = 0;
  #publishedAt = 0;
  #resume = () => {};

  subscribe(listener: (state: CaseState) => unknown): void {
    this.#listener = listener;
  }

  /** Resolves when every event is verified and queryable, or when the opening has been cancelled. */
  add(files: PageFile[]): Promise<Opening> {
    const inputs = files.map(inputFileOf);
    const bytes = inputs.reduce((sum, { size }) => sum + size, 0);
    return this.#open(bytes, (open, task) => open.add(inputs, task));
  }

  /** The same, for a file that was refused as too large. */
  async addRange(name: string, range: SeqRange): Promise<Opening> {
    const bytes = (await this.#case).refusals.find((refusal) => refusal.name === name)?.oversize?.bytes ?? 0;
    return this.#open(bytes, (open, task) => open.addRange(name, range, task));
  }

  cancel(): void {
    this.#opening.abort();
    this.#opening = new AbortController();
  }

  /** The page has drawn its first rows. */
  resume(): void {
    this.#resume();
  }

  async setTrust(trust: Trust): Promise<void> {
    await (await this.#case).setTrust(trust);
  }

  async call(name: ApiName, args: unknown[]): Promise<unknown> {
    return (pageApi[name] as (open: Case, ...args: unknown[]) => unknown)(await this.#case, ...args);
  }

  async #open(bytes: number, work: (open: Case, task: Task) => Promise<void>): Promise<Opening> {
    const { signal } = this.#opening;
    if (this.#openings++ === 0) this.#progress = { done: 0, total: 0 };
    this.#progress.total += bytes;
    try {
      await this.#publish(false);
      await work(await this.#case, { signal, advance: (read) => this.#advance(read) });
      return "ready";
    } catch (error) {
      if (signal.aborted) return "cancelled";
      throw error;
    } finally {
      this.#openings--;
      await this.#publish(false);
    }
  }

  /** Reading keeps three threads busy. On a small machine they would starve the page just as it has most to draw. */
  async #letPageDraw(): Promise<void> {
    if (this.#progress.total < LONG_OPENING) return;
    await new Promise<void>((resolve) => {
      this.#resume = resolve;
      setTimeout(resolve, LONGEST_DRAWING_MS);
    });
  }

  #advance(bytes: number): void {
    this.#progress.done = Math.min(this.#progress.total, this.#progress.done + bytes);
    if (performance.now() - this.#publishedAt > PROGRESS_INTERVAL_MS) void this.#publish(false);
  }

  async #publish(changed: boolean): Promise<void> {
    this.#publishedAt = performance.now();
    const { exhibits, refusals } = await this.#case;
    if (changed) this.#revision++;
    this.#listener({
      exhibits: exhibits.map(({ log, evidence: { file }, indexer, verdict }) => ({
        log,
        name: file.name,
        size: file.size,
        range: indexer.range ?? null,
        verdict: verdict ? factsOf(verdict) : null,
      })),
      refusals,
      revision: this.#revision,
      progress: this.#openings > 0 ? this.#progress : null,
    });
  }
}
