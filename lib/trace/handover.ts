import type { Case } from "../case/case.ts";
import type { Assignment, Assignments } from "./assignments.ts";
import type { Gap, Link } from "./edge.ts";
import { IS_TRACED, limit, type TraceRow } from "./rows.ts";
import { inStints, type Stint } from "./threads.ts";

// The links by which a task goes down to another agent, and by which its answer comes back.

const delegation = (source: number, target: number): Link => ({ source, target, kind: "delegation", matched: null });

export function delegationInto(assignments: Assignments, row: TraceRow): { links: Link[]; gaps: Gap[] } {
  const { spawn, tie, stint } = assignments.of(row) ?? {};
  if (spawn !== undefined) return { links: spawn === row.id ? [] : [delegation(spawn, row.id)], gaps: [] };
  const delegator = stint?.delegatedBy ?? "its delegator";
  const gap = {
    "absent-log": {
      label: `No log of ${delegator}`,
      why: `It was delegated by ${delegator}, of whom no open log holds anything.`,
    },
    "missing-event": {
      label: "Parent event not in this case",
      why: `It names a parent event of ${delegator} that is in none of the open logs.`,
    },
  }[tie as string];
  return { links: [], gaps: gap ? [{ target: row.id, ...gap }] : [] };
}

/** From each spawning call to the events of its delegates: the first `most` of them, or all. */
export async function delegationsFrom(
  open: Case,
  assignments: Assignments,
  delegates: readonly Assignment[],
  most?: number,
): Promise<Link[]> {
  const stints = delegates.flatMap(({ spawn, stints }) => (spawn === undefined ? [] : stints));
  if (stints.length === 0) return [];
  const rows = await open.rows<{ id: number; log: number; context: number }>(
    `SELECT id, log, context FROM event_rows e WHERE ${IS_TRACED} AND ${inStints(stints)} ORDER BY id ${limit(most)}`,
  );
  return rows
    .map((row) => delegation(assignments.of(row)?.spawn as number, row.id))
    .filter(({ source, target }) => source !== target);
}

const lastOf = ({ stints }: Assignment) => (stints.reduce((a, b) => (b.last > a.last ? b : a)) as Stint).last;

/** A spawning call's output is what its delegates answered. `target` is the call, or a later one that used the answer. */
export function repliesTo(assignments: Assignments, spawn: number, target = spawn): Link[] {
  return assignments.spawnedBy(spawn).map((child) => ({ source: lastOf(child), target, kind: "reply", matched: null }));
}
