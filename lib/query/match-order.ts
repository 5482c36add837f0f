import type { Case } from "../case/case.ts";
import { RowSet } from "../case/row-set.ts";
import { classesOf, codedColumn } from "./coded-columns.ts";
import { MILLISECONDS, namesOf } from "./compile-relations.ts";
import type { Change, Sequence } from "./filter.ts";

// Ids are already in order, so these relations take one pass here, where SQL's windows must sort every row.

/** With more combinations than this, they are numbered through a map in place of a table. */
const MOST_TABLED = 1 << 22;

/** By `id`, a number below `count` that is the same for rows of one log that agree on these fields. */
async function partitionsOf(open: Case, same: string[], size: number): Promise<{ keys: Int32Array; count: number }> {
  const keys = new Int32Array(size);
  let count = 1;
  const names = namesOf(open.exhibits.length > 1 ? ["log", ...same] : same);
  for (const column of await Promise.all(names.map((name) => codedColumn(open, name)))) {
    const { codes } = column;
    const { classes, distinct } = classesOf(column);
    const width = distinct.length;
    const numbers = count * width > MOST_TABLED ? new Map<number, number>() : undefined;
    for (let id = 0; id < size; id++) {
      const pair = (keys[id] as number) * width + (classes[codes[id] as number] as number);
      keys[id] = numbers ? (numbers.get(pair) ?? numbers.set(pair, numbers.size).size - 1) : pair;
    }
    count = numbers ? numbers.size : count * width;
  }
  return { keys, count };
}

/** The rows that have one of `hits` after or before them, near enough. */
export async function sequenceMatches(open: Case, { type, within, same }: Sequence, hits: RowSet): Promise<RowSet> {
  const { rows, size, times } = open.mirror;
  const { keys, count } = await partitionsOf(open, same, size);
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
  const { keys, count } = await partitionsOf(open, same, size);
  for (const column of await Promise.all(namesOf(fields).map((name) => codedColumn(open, name)))) {
    const { codes } = column;
    const { classes, distinct } = classesOf(column);
    // NULL and one value leave nothing to change to.
    if (distinct.length <= 2) continue;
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
