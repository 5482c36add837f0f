import type { Case } from "../case/case.ts";
import type { Codes } from "../case/mirror.ts";
import { RowSet } from "../case/row-set.ts";
import { type CodedColumn, classesOf, codedAmong, codedColumn, isCoded } from "./coded-columns.ts";
import { MILLISECONDS, namesOf } from "./compile-relations.ts";
import { type Change, EVERYTHING, type Sequence } from "./filter.ts";
import { queriedRows } from "./indexed-source.ts";
import { selectRows } from "./select.ts";

// Ids are already in order, so these relations take one pass here, where SQL's windows must sort every row.

/** With more combinations than this, they are numbered through a map in place of a table. */
const MOST_TABLED = 1 << 22;

const partitionFields = (open: Case, same: string[]) => namesOf(open.exhibits.length > 1 ? ["log", ...same] : same);

const codedColumns = (open: Case, names: string[]) => Promise.all(names.map((name) => codedColumn(open, name)));

/** A number below `count` for each of some things, the same for those that agree on all that has been added. */
class Numbering {
  readonly keys: Int32Array;
  count = 1;

  constructor(length: number) {
    this.keys = new Int32Array(length);
  }

  /** Adds `classes[codes[i]]`, or with no codes `classes[i]`, each of which is below `width`. */
  add(classes: Int32Array, width: number, codes?: Codes): void {
    const { keys } = this;
    const numbers = this.count * width > MOST_TABLED ? new Map<number, number>() : undefined;
    for (let i = 0; i < keys.length; i++) {
      const pair = (keys[i] as number) * width + (classes[codes ? (codes[i] as number) : i] as number);
      keys[i] = numbers ? (numbers.get(pair) ?? numbers.set(pair, numbers.size).size - 1) : pair;
    }
    this.count = numbers ? numbers.size : this.count * width;
  }
}

/** By `id`. The fields of a context share their codes, so those are numbered together before any row is. */
function partitionsOf(columns: CodedColumn[], size: number): Numbering {
  const byCodes = new Map<Codes, Numbering>();
  for (const column of columns) {
    const { classes, distinct } = classesOf(column);
    if (!byCodes.has(column.codes)) byCodes.set(column.codes, new Numbering(classes.length));
    byCodes.get(column.codes)?.add(classes, distinct.length);
  }
  const rows = new Numbering(size);
  for (const [codes, { keys, count }] of byCodes) rows.add(keys, count, codes);
  return rows;
}

/**
 * The rows that may share a partition with a hit, and the columns that say which. Coding a field with many values is
 * costly, so only those rows are. A hash takes NULLs as equal, and a collision only lets more rows through.
 */
async function rowsBesideHits(open: Case, { of, same }: Sequence): Promise<{ rows: RowSet; columns: CodedColumn[] }> {
  const names = partitionFields(open, same);
  const uncoded = names.filter((name) => !isCoded(open, name));
  if (uncoded.length === 0) return { rows: open.mirror.rows, columns: await codedColumns(open, names) };
  const source = `FROM (${await selectRows(open, EVERYTHING, ["id", ...uncoded])})
    WHERE hash(${uncoded}) IN (SELECT hash(${uncoded}) FROM (${await selectRows(open, of, uncoded)}))`;
  const rows = await queriedRows(open, `SELECT id ${source}`);
  const columns = names.map((name) =>
    uncoded.includes(name) ? codedAmong(open, name, source) : codedColumn(open, name),
  );
  return { rows, columns: await Promise.all(columns) };
}

/** The rows that have one of `hits` after or before them, near enough. */
export async function sequenceMatches(open: Case, sequence: Sequence, hits: RowSet): Promise<RowSet> {
  const { type, within } = sequence;
  const { size, times } = open.mirror;
  const { rows, columns } = await rowsBesideHits(open, sequence);
  const { keys, count } = partitionsOf(columns, size);
  const step = type === "followed" ? -1 : 1;
  const timed = within !== undefined && within.unit !== "events";
  const reach = !within ? size : within.count * (within.unit === "events" ? 1 : MILLISECONDS[within.unit]);
  // A place is a time, or a count of the partition's rows. Either rises in the direction of the walk.
  const walked = new Int32Array(count);
  const nearestHit = new Float64Array(count).fill(Number.NEGATIVE_INFINITY);
  const near = RowSet.of(size);
  for (let id = step > 0 ? 0 : size - 1; id >= 0 && id < size; id += step) {
    if (!rows.has(id)) continue;
    const key = keys[id] as number;
    const place = timed ? step * (times[id] as number) : (walked[key] as number)++;
    if (place - (nearestHit[key] as number) <= reach) near.add(id);
    if (hits.has(id) && place > (nearestHit[key] as number)) nearestHit[key] = place;
  }
  return near;
}

export async function changeMatches(open: Case, { fields, same }: Change): Promise<RowSet> {
  const { rows, size } = open.mirror;
  const changed = RowSet.of(size);
  const columns = (await codedColumns(open, namesOf(fields))).map((column) => ({ ...column, ...classesOf(column) }));
  // NULL and one value leave nothing to change to.
  const varying = columns.filter(({ distinct }) => distinct.length > 2);
  if (varying.length === 0) return changed;
  const { keys, count } = partitionsOf(await codedColumns(open, partitionFields(open, same)), size);
  for (const { codes, classes } of varying) {
    const last = new Int32Array(count);
    for (let id = 0; id < size; id++) {
      const key = keys[id] as number;
      const value = classes[codes[id] as number] as number;
      if (!value || !rows.has(id)) continue;
      if (last[key] !== 0 && last[key] !== value) changed.add(id);
      last[key] = value;
    }
  }
  return changed;
}
