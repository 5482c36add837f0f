import type { Keyring } from "../format/envelope.ts";
import { AfrError, messageOf } from "../format/error.ts";
import type { InputFile, Task } from "../format/input-file.ts";
import type { Sha256 } from "../format/sha256.ts";
import { counted } from "../format/visible.ts";
import type { Database } from "../query/database.ts";
import { CREATE_VIEWS } from "../query/views.ts";
import { conclude } from "../verify/conclude.ts";
import type { Checked } from "../verify/evidence.ts";
import type { HashPool } from "../verify/prehash.ts";
import type { SeqRange } from "../verify/ranges.ts";
import { type Amendment, amend, type Trust, type Verdict } from "../verify/verdict.ts";
import { CASE_CAPACITY, type CaseRefusal, refuseOversize } from "./capacity.ts";
import { CaseReader } from "./case-reader.ts";
import { EventIndex } from "./event-index.ts";
import { type Evidence, intake } from "./intake.ts";
import { markChecking, storeVerdicts } from "./integrity.ts";
import { IndexFailure } from "./loader.ts";
import { LogIndexer } from "./log-indexer.ts";
import type { Mirror } from "./mirror.ts";
import { CREATE_TABLES, deleteLogs } from "./tables.ts";

export interface CaseOptions {
  sha256: Sha256;
  pool?: HashPool | undefined;
  /** Verification starts while it is still loading. With none, events can only be read back in order. */
  database?: Promise<Database> | undefined;
  trust?: Trust;
  keys?: Keyring | undefined;
  /** In bytes of evidence. */
  capacity?: number;
  /** Called whenever queries or verdicts may give another answer. */
  onChange?(): void;
  /** Reading waits for this, once the case's first rows are on their way to the database. */
  afterFirstRows?(): Promise<void>;
}

/** One log, bundle or set of transcripts in a case. */
export interface Exhibit {
  /** The `log` column. */
  readonly log: number;
  evidence: Evidence;
  readonly indexer: LogIndexer;
  /** Both are absent until it has been read to its end. */
  checked?: Checked;
  verdict?: Verdict;
  /** The results of further checks, by the name of the check. */
  readonly amendments: Map<string, Amendment>;
}

/** Open evidence: its verdicts, its index, and the way back from a row to the file. The page and the command share it. */
export class Case {
  readonly sha256: Sha256;
  exhibits: Exhibit[] = [];
  refusals: CaseRefusal[] = [];
  /** By name, the files given that are not logs. A recorded artifact may be among them. */
  readonly otherFiles = new Map<string, InputFile>();
  trust: Trust;
  keys: Keyring | undefined;
  /** Rises whenever the rows change. */
  version = 0;

  readonly #database: Promise<Database> | undefined;
  readonly #pool: HashPool | undefined;
  readonly #index: EventIndex;
  readonly #onChange: () => void;
  readonly #derived = new Map<string, Promise<unknown>>();
  readonly #capacity: number;
  /** What was refused as too large, kept in case the user then asks for a range of it. */
  readonly #oversize = new Map<CaseRefusal, Evidence>();
  /** Read since the last flush. Small logs share their batches, so these stand or fall together. */
  #unflushed: Exhibit[] = [];
  #nextLog = 0;
  #busy: Promise<unknown> = Promise.resolve();

  constructor({
    sha256,
    pool,
    database,
    trust = {},
    keys,
    capacity = CASE_CAPACITY,
    onChange = () => {},
    afterFirstRows,
  }: CaseOptions) {
    this.sha256 = sha256;
    this.#pool = pool;
    this.trust = trust;
    this.keys = keys;
    this.#onChange = onChange;
    this.#database = database?.then(async (started) => {
      await started.run(CREATE_TABLES + CREATE_VIEWS);
      return started;
    });
    this.#index = new EventIndex(this.#database, () => this.invalidate(), afterFirstRows);
    this.#capacity = database ? capacity : Number.POSITIVE_INFINITY;
  }

  get database(): Promise<Database> {
    return this.#database ?? Promise.reject(new Error("This case was opened with no database"));
  }

  get mirror(): Mirror {
    return this.#index.mirror;
  }

  async rows<Row>(sql: string): Promise<Row[]> {
    return (await this.database).rows<Row>(sql);
  }

  /** Reads events back from their files. Make one for each job; `bulk` suits reading many in order. */
  reader(bulk = false): CaseReader {
    return new CaseReader(this, this.#index.locator, bulk);
  }

  /** Every row's id, in order, without asking the database. */
  rowIds(): Iterable<number> {
    return this.#index.locator.rowIds(new Set(this.exhibits.map(({ log }) => log)));
  }

  exhibit(log: number): Exhibit {
    const exhibit = this.exhibits.find((candidate) => candidate.log === log);
    if (!exhibit) throw new AfrError("That log is no longer open.");
    return exhibit;
  }

  /** Builds something from the rows when it is first wanted, and again after they change. */
  derive<Value>(name: string, build: () => Promise<Value>): Promise<Value> {
    if (!this.#derived.has(name)) {
      const building = build();
      building.catch(() => this.#derived.get(name) === building && this.#derived.delete(name));
      this.#derived.set(name, building);
    }
    return this.#derived.get(name) as Promise<Value>;
  }

  /** Says that the rows, or a rule by which something is derived from them, have changed. */
  invalidate(): void {
    this.version++;
    this.#derived.clear();
    this.#onChange();
  }

  /** Verifies and indexes more files. If it is cancelled, those already read stay open. With `range`, only those events are indexed. */
  add(files: readonly InputFile[], task: Task = {}, range?: SeqRange): Promise<void> {
    return this.#change(async () => {
      for (const file of files) if (!/\.afrb?$/i.test(file.name)) this.otherFiles.set(file.name, file);
      const open = this.exhibits.map(({ evidence }) => evidence);
      for await (const item of intake(files, { ...task, sha256: this.sha256, transcripts: true, open })) {
        if (!("check" in item)) {
          this.refusals.push(item);
          continue;
        }
        for (const old of this.exhibits.filter(({ evidence }) => item.replaces?.includes(evidence)))
          await this.#drop(old);
        if (range || (await this.#hasRoomFor(item))) await this.#open(item, task, range);
      }
    });
  }

  /** Verifies the whole of a file that was refused as too large, and indexes a range of its events. */
  addRange(name: string, range: SeqRange, task: Task = {}): Promise<void> {
    return this.#change(async () => {
      const [refusal, evidence] = [...this.#oversize].find(([refused]) => refused.name === name) ?? [];
      const fits = refusal?.oversize?.fits ?? 0;
      if (!refusal || !evidence) throw new AfrError(`${name} is no longer waiting to be opened.`);
      if (range[1] < range[0] || range[1] - range[0] >= fits)
        throw new AfrError(`Choose a range of 1 to ${counted(fits, "event")}.`);
      await this.#open(evidence, task, range);
      this.#oversize.delete(refusal);
      this.refusals = this.refusals.filter((other) => other !== refusal);
    });
  }

  /** Takes in what a log has gained, verifying only that. */
  grow(log: number, longer: InputFile): Promise<void> {
    return this.#change(async () => {
      const exhibit = this.exhibit(log);
      if (!exhibit.checked?.grow) return;
      exhibit.evidence = { ...exhibit.evidence, file: longer };
      // New rows must not borrow the state of the proven ones.
      await this.#database?.then((database) => markChecking(database, log, longer.name));
      // An earlier check spoke of a shorter log. Growth can answer its reasons, and cannot undo its findings.
      for (const [check, { reasons: _, ...lasting }] of exhibit.amendments) exhibit.amendments.set(check, lasting);
      exhibit.checked.verdict = await exhibit.checked.grow(longer);
      await exhibit.indexer.finish(longer, this.sha256);
      await this.#index.flush();
    });
  }

  remove(log: number): Promise<void> {
    return this.#change(() => this.#drop(this.exhibit(log)));
  }

  setTrust(trust: Trust): Promise<void> {
    return this.#change(async () => {
      this.trust = trust;
    });
  }

  /** Reads again the exhibits that have locked events. */
  setKeys(keys: Keyring, task: Task = {}): Promise<void> {
    return this.#change(async () => {
      this.keys = keys;
      for (const exhibit of this.exhibits.filter(({ verdict }) => verdict?.locked)) {
        await this.#drop(exhibit);
        await this.#open(exhibit.evidence, task, exhibit.indexer.range, exhibit);
      }
    });
  }

  /** Adds a further check's results to the verdicts, by `log`, in place of that check's earlier ones. */
  amend(check: string, results: ReadonlyMap<number, Amendment>): Promise<void> {
    return this.#change(async () => {
      for (const { log, amendments } of this.exhibits) amendments.set(check, results.get(log) ?? {});
    });
  }

  async close(): Promise<void> {
    await (await this.#database)?.close();
  }

  /** Changes run one at a time, and each ends with the verdicts brought up to date. */
  #change(work: () => Promise<void>): Promise<void> {
    const changing = this.#busy.then(() => work().finally(() => this.#conclude()));
    this.#busy = changing.catch(() => {});
    return changing;
  }

  async #hasRoomFor(evidence: Evidence): Promise<boolean> {
    const room = this.exhibits.reduce((left, exhibit) => left - indexedBytes(exhibit), this.#capacity);
    if (evidence.file.size <= room) return true;
    const refusal = await refuseOversize(evidence.file, room);
    this.refusals.push(refusal);
    this.#oversize.set(refusal, evidence);
    return false;
  }

  async #open(evidence: Evidence, task: Task, range: SeqRange | undefined, before?: Exhibit): Promise<void> {
    const log = before?.log ?? this.#nextLog++;
    const { file } = evidence;
    const exhibit: Exhibit = {
      log,
      evidence,
      indexer: new LogIndexer(this.#index, log, range),
      amendments: before?.amendments ?? new Map(),
    };
    this.exhibits = this.exhibits.toSpliced(this.exhibits.findLastIndex((other) => other.log < log) + 1, 0, exhibit);
    this.#unflushed.push(exhibit);
    this.#index.addLog(log, file.name);
    try {
      exhibit.checked = await evidence.check(file, {
        ...task,
        sha256: this.sha256,
        pool: this.#pool,
        keys: this.keys,
        visitor: exhibit.indexer,
      });
      await exhibit.indexer.finish(file, this.sha256);
    } catch (error) {
      if (error instanceof IndexFailure) return this.#refuseUnflushed(error);
      await this.#drop(exhibit);
      task.signal?.throwIfAborted();
      this.refusals.push({ name: file.name, message: messageOf(error), isEvidence: true });
    }
  }

  async #flush(): Promise<void> {
    if (this.#unflushed.length > 0) await this.#index.flush().catch((error) => this.#refuseUnflushed(error));
    this.#unflushed = [];
  }

  async #refuseUnflushed(error: unknown): Promise<void> {
    const lost = this.#unflushed.splice(0);
    await this.#index.flush().catch(() => {});
    await this.#delete(lost);
    for (const { evidence } of lost)
      this.refusals.push({ name: evidence.file.name, message: messageOf(error), isEvidence: true });
  }

  async #drop(exhibit: Exhibit): Promise<void> {
    await this.#flush();
    await this.#delete([exhibit]);
  }

  async #delete(exhibits: readonly Exhibit[]): Promise<void> {
    const logs = new Set(exhibits.map(({ log }) => log));
    this.exhibits = this.exhibits.filter(({ log }) => !logs.has(log));
    await (await this.#database)?.run(deleteLogs(logs));
    for (const log of logs) this.mirror.drop(log);
    this.invalidate();
  }

  async #conclude(): Promise<void> {
    await this.#flush();
    const read = this.exhibits.flatMap((exhibit) =>
      exhibit.checked ? [{ exhibit, file: exhibit.evidence.file, verdict: exhibit.checked.verdict }] : [],
    );
    const verdicts = await conclude(read, this.trust, this.sha256);
    const judged = read.map(({ exhibit }, i) => {
      exhibit.verdict = [...exhibit.amendments.values()].reduce(amend, verdicts[i] as Verdict);
      return { log: exhibit.log, verdict: exhibit.verdict };
    });
    await this.#database?.then((database) => storeVerdicts(database, judged));
    this.#onChange();
  }
}

function indexedBytes({ evidence, indexer: { range }, checked }: Exhibit): number {
  return evidence.file.size * (range ? Math.min(1, (range[1] - range[0] + 1) / (checked?.verdict.events || 1)) : 1);
}
