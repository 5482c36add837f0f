import { ByteWriter, ParquetWriter } from "hyparquet-writer";
import type { Operation } from "../../activity/operation.ts";
import { type Ending, settle } from "../../activity/outcome.ts";
import type { FieldType } from "../../format/fields.ts";
import { type Dispatch, divergence } from "../diverged.ts";
import { type FilterField, filterField } from "../filter-fields.ts";
import { type Attempt, RetryFinder } from "../retries.ts";
import { DATASET_INFERENCES } from "../spark.ts";
import { type Cell, FLAT_COLUMNS, type FlatRow, Flattener } from "./flat-row.ts";
import type { RowReader } from "./read-rows.ts";

export interface DatasetFile {
  /** Within the dataset's folder. */
  path: string;
  bytes: Uint8Array;
}

/** These bound what is held in memory: one row group as values, and one file as bytes. */
const PARQUET_LIMITS = { groupRows: 1 << 14, groupCharacters: 32 << 20, fileBytes: 64 << 20 };

/** `log` names the partition, so it is not repeated in the files. */
const COLUMNS = [...FLAT_COLUMNS.filter(({ name }) => name !== "log"), ...DATASET_INFERENCES.map(filterField)];

const LOG_COLUMN = FLAT_COLUMNS.findIndex(({ name }) => name === "log");

type SchemaElement = ParquetWriter["schema"][number];

const TEXT = { type: "BYTE_ARRAY", converted_type: "UTF8" } as const;
const PHYSICAL: Partial<Record<FieldType, Partial<SchemaElement>>> = {
  integer: { type: "INT64" },
  number: { type: "DOUBLE" },
  boolean: { type: "BOOLEAN" },
  time: { type: "INT64", converted_type: "TIMESTAMP_MICROS" },
};

function schemaOf({ name, type, many }: FilterField): SchemaElement[] {
  if (type !== "hashes" && !many) return [{ name, repetition_type: "OPTIONAL", ...(PHYSICAL[type] ?? TEXT) }];
  return [
    { name, repetition_type: "OPTIONAL", converted_type: "LIST", num_children: 1 },
    { name: "list", repetition_type: "REPEATED", num_children: 1 },
    { name: "element", repetition_type: "OPTIONAL", ...TEXT },
  ];
}

const SCHEMA: SchemaElement[] = [{ name: "event", num_children: COLUMNS.length }, ...COLUMNS.flatMap(schemaOf)];

/** One file of one log. */
class Part {
  readonly #bytes = new ByteWriter();
  readonly #writer = new ParquetWriter({ writer: this.#bytes, schema: SCHEMA, createdBy: "afr-forensics" });
  #columns = COLUMNS.map((): unknown[] => []);
  #characters = 0;

  constructor(
    readonly log: number,
    private readonly number: number,
    private readonly limits: typeof PARQUET_LIMITS,
  ) {}

  get isFull(): boolean {
    return this.#bytes.offset >= this.limits.fileBytes;
  }

  add(row: FlatRow, inferred: FlatRow): void {
    // Looking up sixty keys by name takes longer than encoding their values.
    const cells = Object.values(row).toSpliced(LOG_COLUMN, 1);
    COLUMNS.forEach(({ name, type }, i) => {
      const cell = (i < cells.length ? cells[i] : inferred[name]) ?? null;
      if (typeof cell === "string") this.#characters += cell.length;
      const whole = typeof cell === "number" && type !== "number";
      this.#columns[i]?.push(whole ? BigInt(type === "time" ? Math.round(cell * 1000) : cell) : cell);
    });
    const { groupRows, groupCharacters } = this.limits;
    if (this.#columns[0]?.length === groupRows || this.#characters >= groupCharacters) this.#writeGroup();
  }

  finish(): DatasetFile {
    this.#writeGroup();
    this.#writer.finish();
    return {
      path: `log=${this.log}/part-${String(this.number).padStart(5, "0")}.parquet`,
      bytes: this.#bytes.getBytes(),
    };
  }

  #writeGroup(): void {
    const columnData = COLUMNS.map(({ name }, i) => ({ name, data: this.#columns[i] ?? [] }));
    this.#writer.write({ columnData, rowGroupSize: this.limits.groupRows });
    this.#columns = COLUMNS.map(() => []);
    this.#characters = 0;
  }
}

/** The files of a dataset that is partitioned by log. It always has one, so that even an empty one has a schema. */
export async function* exportParquet(reader: RowReader, limits = PARQUET_LIMITS): AsyncGenerator<DatasetFile> {
  const flattener = new Flattener(reader.open);
  let retries = new RetryFinder();
  let part: Part | undefined;
  let parts = 0;
  for await (const read of reader.rows()) {
    const { log, seq } = read.stored;
    if (part?.log !== log) retries = new RetryFinder();
    if (!part || part.log !== log || part.isFull) {
      if (part) yield part.finish();
      part = new Part(log, parts++, limits);
    }
    const row = flattener.row(read);
    part.add(row, { ...inferences(row, flattener.operations), retry_of: retries.next(row as Attempt, seq) ?? null });
  }
  yield (part ?? new Part(0, 0, limits)).finish();
}

function inferences(row: FlatRow, operations: Operation[]): Record<string, Cell> {
  if (row.effect === null) return {};
  const output = () => String(row.output ?? row.stdout_sample ?? row.error ?? "");
  const targets = settle(operations, endingOf(row), output).filter(({ target }) => target !== undefined);
  return {
    diverged: divergence(row as Dispatch) ?? null,
    target: targets.map(({ target }) => target as string),
    target_kind: targets.flatMap(({ kind }) => kind ?? []),
    reads: targets.filter(({ effect }) => effect === "read").map(({ target }) => target as string),
  };
}

/** Only a call that ran has an output that can name its target. How it went beyond that changes no target. */
function endingOf({ verdict, approval, exit_code, kind }: FlatRow): Ending {
  if ((verdict === "DENY" || approval === "REJECTED") && exit_code !== 0) return "refused";
  return kind === "pending" ? "unfinished" : "done";
}
