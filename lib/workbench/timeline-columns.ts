import type { Case } from "../case/case.ts";
import type { RowSet } from "../case/row-set.ts";
import { Kind } from "../format/frame.ts";
import { compare, is, or, type Range } from "../query/filter.ts";
import { rowsMatching } from "../query/matches.ts";

export interface Agent {
  agent: string | null;
  name: string | null;
}

/** What the timeline needs of every row, by `id`. Counting these takes a few milliseconds, so zooming can follow the wheel. */
export interface TimelineColumns {
  /** NaN for a row with no time. */
  times: Float64Array;
  /** Places in `agents`. */
  agentOf: Uint32Array;
  /** The calls that were denied, were rejected or failed. */
  troubled: RowSet;
  /** In the order in which they first appear. */
  agents: Agent[];
}

export interface TimelineExtent {
  /** Null where no event has a time. */
  time: Range | null;
  id: Range;
  /** Calls, messages and events of unknown kinds, with and without a time. */
  timed: number;
  untimed: number;
  agents: number;
}

/** Null for a case with no rows. */
export async function timelineExtent(open: Case): Promise<TimelineExtent | null> {
  const [row] = await open.rows<Record<"first" | "last" | "start" | "end" | "timed" | "untimed" | "agents", number>>(`
    SELECT min(id) AS first, max(id) AS last, epoch_ms(min(time)) AS start, epoch_ms(max(time)) AS "end", count(time) AS timed,
      count(*) FILTER (time IS NULL AND kind NOT BETWEEN ${Kind.close} AND ${Kind.adopted}) AS untimed,
      (SELECT count(DISTINCT agent) FROM context_rows) AS agents
    FROM event_rows`);
  if (row?.first == null) return null;
  const { first, last, start, end, ...counts } = row;
  return { ...counts, id: { from: first, to: last + 1 }, time: counts.timed > 0 ? { from: start, to: end + 1 } : null };
}

const TROUBLED = or(
  is("verdict", "DENY"),
  is("approval", "REJECTED"),
  is("failed", true),
  ...(["<", ">"] as const).map((operator) => compare("exit_code", operator, 0)),
);

export function timelineColumns(open: Case): Promise<TimelineColumns> {
  return open.derive("timeline", async () => {
    const {
      size,
      times,
      codes: { context },
    } = open.mirror;
    const [{ agents, placeOfContext }, troubled] = await Promise.all([readAgents(open), rowsMatching(open, TROUBLED)]);
    const agentOf = new Uint32Array(size);
    for (let id = 0; id < size; id++) agentOf[id] = placeOfContext.get((context[id] as number) - 1) ?? 0;
    return { times, agentOf, troubled, agents };
  });
}

async function readAgents(open: Case) {
  const rows = await open.rows<Agent & { contexts: Int32Array }>(
    "SELECT agent, max(agent_name) AS name, list(context) AS contexts FROM context_rows GROUP BY agent ORDER BY min(context)",
  );
  return {
    agents: rows.map(({ agent, name }) => ({ agent, name })),
    placeOfContext: new Map(rows.flatMap(({ contexts }, place) => Array.from(contexts, (context) => [context, place]))),
  };
}
