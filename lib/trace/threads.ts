import type { Case } from "../case/case.ts";
import { among } from "../query/sql.ts";
import { IS_CALL, IS_TRACED } from "./rows.ts";

/** The events of one conversation that were recorded under the same delegation. */
export interface Stint {
  log: number;
  session: string | null;
  agent: string | null;
  agentName: string | null;
  sourceFile: string | null;
  delegatedBy: string | null;
  parentHash: string | null;
  parentCallId: string | null;
  scopeToken: string | null;
  contexts: number[];
  events: number;
  calls: number;
  first: number;
  last: number;
  thread: Thread;
}

/** One agent's conversation: all that it can have seen. It may go on through a series of logs. */
export interface Thread {
  /** In the order of the series. */
  logs: number[];
  stints: Stint[];
  /** Its own stints, and the messages of its session that name no agent. */
  heard: Stint[];
  events: number;
}

export class Threads {
  readonly all: Thread[];
  readonly #stints = new Map<number, Stint>();

  constructor(
    readonly stints: Stint[],
    series: ReadonlyMap<number, number[]>,
  ) {
    const threads = new Map<string, Thread>();
    for (const stint of stints) {
      const logs = series.get(stint.log) ?? [stint.log];
      const key = JSON.stringify([logs[0], stint.session, stint.agent, stint.sourceFile]);
      stint.thread = threads.get(key) ?? { logs, stints: [], heard: [], events: 0 };
      threads.set(key, stint.thread);
      stint.thread.stints.push(stint);
      for (const context of stint.contexts) this.#stints.set(contextKey({ log: stint.log, context }), stint);
    }
    this.all = [...threads.values()];
    const unaddressed = stints.filter(({ agent, calls }) => agent === null && calls === 0);
    const bySession = grouped(unaddressed, ({ log, session }) => `${log} ${session}`);
    for (const thread of this.all) {
      const keys = new Set(thread.stints.flatMap(({ log, session }) => [`${log} ${session}`, `${log} null`]));
      thread.heard = [...new Set([...thread.stints, ...[...keys].flatMap((key) => bySession.get(key) ?? [])])];
      thread.events = thread.heard.reduce((sum, { events }) => sum + events, 0);
    }
  }

  stintOf(row: { log: number; context: number }): Stint {
    return this.#stints.get(contextKey(row)) as Stint;
  }
}

/** Context 0 is shared by every log, and the others belong to one. */
export const contextKey = ({ log, context }: { log: number; context: number }): number => context || -1 - log;

export function grouped<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** SQL for the rows `e` of these stints. */
export function inStints(stints: readonly Stint[]): string {
  const first = stints.reduce((least, stint) => Math.min(least, stint.first), Number.MAX_SAFE_INTEGER);
  const last = stints.reduce((most, stint) => Math.max(most, stint.last), 0);
  const contexts = stints.flatMap((stint) => stint.contexts);
  const bare = stints.filter((stint) => stint.contexts.includes(0)).map(({ log }) => log);
  const ofLog = bare.length > 0 ? ` AND (e.context <> 0 OR ${among("e.log", bare)})` : "";
  return `(e.id BETWEEN ${first} AND ${last} AND ${among("e.context", contexts)}${ofLog})`;
}

export function threadsOf(open: Case): Promise<Threads> {
  // A log's place in a series is known only once it has a verdict, which is after its last row.
  const judged = open.exhibits.filter(({ verdict }) => verdict).length;
  return open.derive(`trace threads ${judged}`, async () => {
    const stints = await open.rows<Stint>(`
      SELECT e.log, c.session, c.agent, CASE WHEN c.session IS NULL THEN c.source_file END AS "sourceFile",
        c.delegated_by AS "delegatedBy", c.parent_event_hash AS "parentHash", c.parent_call_id AS "parentCallId",
        c.scope_token AS "scopeToken", max(c.agent_name) AS "agentName", list(context) AS contexts,
        sum(events)::INTEGER AS events, sum(calls)::INTEGER AS calls, min(first) AS first, max(last) AS last
      FROM (
        SELECT e.log, e.context, count(*) AS events, count(*) FILTER (${IS_CALL}) AS calls, min(id) AS first, max(id) AS last
        FROM event_rows e WHERE ${IS_TRACED} GROUP BY ALL
      ) e JOIN context_rows c USING (context) GROUP BY ALL ORDER BY min(first)`);
    for (const stint of stints) stint.contexts = Array.from(stint.contexts);
    return new Threads(stints, seriesOf(open));
  });
}

/** For each log, the series that it is part of. Of two copies of a log, only the first continues its predecessor. */
function seriesOf({ exhibits }: Case): Map<number, number[]> {
  const series = new Map(exhibits.map(({ log }) => [log, [log]]));
  const byId = grouped(exhibits, ({ verdict }) => verdict?.logId);
  for (const { log, verdict } of exhibits) {
    const previous = verdict?.previousLog && byId.get(verdict.previousLog)?.[0]?.log;
    if (typeof previous !== "number") continue;
    const [before, after] = [series.get(previous) as number[], series.get(log) as number[]];
    if (before === after || before.at(-1) !== previous) continue;
    before.push(...after);
    for (const later of after) series.set(later, before);
  }
  return series;
}
