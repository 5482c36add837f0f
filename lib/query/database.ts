import { AsyncDuckDB, type AsyncDuckDBConnection, VoidLogger } from "@duckdb/duckdb-wasm";
import { type Batch, type Table, Type, tableFromIPC } from "@uwdata/flechette";
import { TextChunk } from "../case/text-chunk.ts";
import { AfrError, messageOf } from "../format/error.ts";

/** Extensions load from the network, and SQL can name files and URLs. After this nothing can, nor undo it. */
const LOCK_DOWN = `
  SET autoinstall_known_extensions = false;
  SET autoload_known_extensions = false;
  SET allow_community_extensions = false;
  SET enable_external_access = false;
  SET lock_configuration = true;`;

/** A checkpoint compresses the tables, and takes ten times as long as filling them. `Loader` says when. */
const NO_CHECKPOINTS = "SET checkpoint_threshold = '1TB';";

/** A call to the decoder costs as much as this many bytes of text do. Longer values are decoded when they are read. */
const SHORT_VALUE = 200;

function decodeAtOnce(batch: Batch<unknown>): void {
  const [bytes, offsets] = [batch.values as Uint8Array, batch.offsets as Int32Array];
  if (bytes.length > SHORT_VALUE * batch.length) return;
  let texts: TextChunk | undefined;
  batch.value = (row) => {
    texts ??= new TextChunk(bytes, offsets);
    return texts.at(row);
  };
}

/** DuckDB's own advice on running out of memory is to change settings, which are locked. */
export function inPlainWords(error: unknown): unknown {
  if (!messageOf(error).startsWith("Out of Memory Error")) return error;
  const advice = "Ask for fewer rows or fewer long texts, or open fewer logs at a time.";
  return new AfrError(`This needs more than the 3 GB of memory that the database has. ${advice}`, { cause: error });
}

/** DuckDB-WASM on a thread of its own. The page and the command run this same engine, so SQL means the same in both. */
export class Database {
  private constructor(
    readonly engine: AsyncDuckDB,
    readonly connection: AsyncDuckDBConnection,
  ) {}

  static async start(worker: Worker, wasm: string): Promise<Database> {
    const engine = new AsyncDuckDB(new VoidLogger(), worker);
    await engine.instantiate(wasm);
    await engine.open({});
    const database = new Database(engine, await engine.connect());
    await database.run(NO_CHECKPOINTS + LOCK_DOWN);
    return database;
  }

  /** The same database on a connection of its own, and so with transactions of its own. */
  async connect(): Promise<Database> {
    return new Database(this.engine, await this.engine.connect());
  }

  async run(sql: string): Promise<void> {
    await this.#ipc(sql);
  }

  /** The result by columns. 64-bit integers and times come as numbers, so this is for our own queries. */
  async table(sql: string): Promise<Table> {
    const table = tableFromIPC(await this.#ipc(sql));
    for (const { type, data } of table.children) if (type.typeId === Type.Utf8) data.forEach(decodeAtOnce);
    return table;
  }

  /** The caller declares the row type that its SQL gives. */
  async rows<Row>(sql: string): Promise<Row[]> {
    return (await this.table(sql)).toArray() as Row[];
  }

  /** Appends an Arrow IPC stream, whose buffer is handed over and left empty. */
  insert(table: string, ipc: Uint8Array): Promise<void> {
    return this.connection.insertArrowFromIPCStream(ipc, { name: table, create: false });
  }

  /** WebAssembly memory only ever grows, so ending the thread is the one way to give it back. */
  close(): Promise<void> {
    return this.engine.terminate();
  }

  #ipc(sql: string): Promise<Uint8Array> {
    return this.connection
      .useUnsafe((engine, id) => engine.runQuery(id, sql))
      .catch((error) => Promise.reject(inPlainWords(error)));
  }
}
