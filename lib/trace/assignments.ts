import type { Case } from "../case/case.ts";
import { among, sqlString } from "../query/sql.ts";
import { type Namesakes, namesakesBy } from "./namesakes.ts";
import { resolved } from "./recorded.ts";
import { grouped, type Stint, type Threads, threadsOf } from "./threads.ts";

/** How an assignment is tied to its delegator, from the firmest to the loosest. */
export type Tie =
  | "hash"
  | "call-id"
  | "name"
  /** The delegator is in the case, and the event that is named as the parent is not. */
  | "missing-event"
  /** Nothing of the delegator is in the case. */
  | "absent-log"
  | "none";

/** One agent at work on one task: a node of the delegation tree. */
export interface Assignment {
  index: number;
  stint: Stint;
  /** With the messages of its conversation that name no delegator. */
  stints: Stint[];
  tie: Tie;
  parent?: Assignment | undefined;
  /** The `id` of the event that handed over the task. */
  spawn?: number | undefined;
  /** Its delegator, where that is itself or one of its own delegates. It then has no `parent`, so that a tree remains. */
  cycleTo?: Assignment | undefined;
}

export class Assignments {
  readonly #byStint = new Map<Stint, Assignment>();
  #bySpawn: Map<number | undefined, Assignment[]> | undefined;
  readonly all: Assignment[] = [];

  constructor(readonly threads: Threads) {
    for (const { stints } of threads.all) {
      const working = stints.filter(
        ({ calls, delegatedBy, parentHash }) => calls > 0 || (delegatedBy ?? parentHash) !== null,
      );
      if (working.length === 0 && stints[0]?.agent === null) continue;
      const heads = new Set(working.length > 0 ? working : stints.slice(0, 1));
      for (const stint of heads) this.#add(stint);
      const first = this.#byStint.get([...heads][0] as Stint) as Assignment;
      for (const stint of stints.filter((other) => !heads.has(other))) {
        first.stints.push(stint);
        this.#byStint.set(stint, first);
      }
    }
  }

  of(row: { log: number; context: number }): Assignment | undefined {
    return this.#byStint.get(this.threads.stintOf(row));
  }

  spawnedBy(id: number): Assignment[] {
    this.#bySpawn ??= grouped(this.all, ({ spawn }) => spawn);
    return this.#bySpawn.get(id) ?? [];
  }

  #add(stint: Stint): void {
    // An agent that goes on in the next log of a series is still at the same task.
    const earlier = stint.thread.logs.length > 1 && stint.thread.stints.find((other) => isSameTask(other, stint));
    const same = earlier ? this.#byStint.get(earlier) : undefined;
    const assignment = same ?? { index: this.all.length, stint, stints: [], tie: "none" };
    if (!same) this.all.push(assignment);
    assignment.stints.push(stint);
    this.#byStint.set(stint, assignment);
  }
}

const isSameTask = (a: Stint, b: Stint) =>
  (["delegatedBy", "parentHash", "parentCallId", "scopeToken"] as const).every((field) => a[field] === b[field]);

export const agentLabel = ({ agentName, agent }: Pick<Stint, "agent" | "agentName">): string =>
  agentName ?? agent ?? "Unnamed agent";

export async function assignmentsOf(open: Case): Promise<Assignments> {
  const threads = await threadsOf(open);
  return open.derive(`trace assignments ${threads.all.length}`, async () => {
    const assignments = new Assignments(threads);
    const [byHash, byCallId] = await Promise.all([eventsByHash(open, assignments), callsById(open, assignments)]);
    const byAgent = namesakesBy(
      assignments.all,
      ({ stint }) => stint.agent,
      ({ stint }) => ({ stint, began: stint.first }),
    );
    for (const assignment of assignments.all) {
      const { stint } = assignment;
      const { delegatedBy, parentHash, parentCallId } = stint;
      if ((delegatedBy ?? parentHash ?? parentCallId) === null) continue;
      // A hash that names no event here is not made good by a call id, which anyone can repeat.
      const spawn = parentHash
        ? byHash.get(assignment.index)
        : byCallId.get(parentCallId)?.nearest(stint, (other) => mayHaveSpawned(other, stint));
      assignment.spawn = spawn?.id;
      const named = byAgent.get(delegatedBy ?? "");
      assignment.parent =
        (spawn && assignments.of(spawn)) ?? named?.nearest(stint, (other) => other !== stint) ?? (named && assignment);
      if (spawn) assignment.tie = parentHash ? "hash" : "call-id";
      else assignment.tie = !assignment.parent ? "absent-log" : (parentHash ?? parentCallId) ? "missing-event" : "name";
    }
    breakCycles(assignments.all);
    return assignments;
  });
}

interface Place {
  id: number;
  log: number;
  context: number;
}

async function eventsByHash(open: Case, { all }: Assignments): Promise<Map<number, Place>> {
  const values = all.flatMap(({ index, stint }) =>
    stint.parentHash ? `(${index}, ${stint.log}, ${sqlString(stint.parentHash)})` : [],
  );
  if (values.length === 0) return new Map();
  const found = await open.rows<{ key: number; id: number | null }>(
    resolved(`FROM (VALUES ${values}) v(key, log, hash)`),
  );
  const ids = found.flatMap(({ id }) => id ?? []);
  const places = grouped(
    await open.rows<Place>(`SELECT id, log, context FROM event_rows WHERE ${among("id", ids)}`),
    ({ id }) => id,
  );
  return new Map(found.flatMap(({ key, id }) => (id === null ? [] : [[key, places.get(id)?.[0] as Place] as const])));
}

async function callsById(open: Case, { all, threads }: Assignments): Promise<Map<string | null, Namesakes<Place>>> {
  if (all.every(({ stint }) => stint.parentCallId === null || stint.parentHash !== null)) return new Map();
  const rows = await open.rows<Place & { callId: string }>(`
    SELECT id, log, context, call_id AS "callId" FROM event_rows
    WHERE call_id IN (SELECT parent_call_id FROM context_rows WHERE parent_event_hash IS NULL) ORDER BY id`);
  return namesakesBy(
    rows.filter((row) => threads.stintOf(row)),
    ({ callId }) => callId,
    (row) => ({ stint: threads.stintOf(row), began: row.id }),
  );
}

function mayHaveSpawned(other: Stint, child: Stint): boolean {
  const named = child.delegatedBy === null || other.agent === null || other.agent === child.delegatedBy;
  return other !== child && (named || (other.log === child.log && other.session === child.session));
}

function breakCycles(all: readonly Assignment[]): void {
  const walkOf = new Map<Assignment, Assignment>();
  for (const start of all) {
    let at: Assignment | undefined = start;
    for (; at && !walkOf.has(at); at = at.parent) walkOf.set(at, start);
    if (!at || walkOf.get(at) !== start) continue;
    at.cycleTo = at.parent;
    at.parent = undefined;
  }
}

/** The assignment, its delegator, and so on up. */
export function lineOf(assignment: Assignment | undefined): Assignment[] {
  const line: Assignment[] = [];
  for (let at = assignment; at; at = at.parent) line.push(at);
  return line;
}
