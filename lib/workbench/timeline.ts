import type { Case } from "../case/case.ts";
import type { Integrity } from "../case/integrity.ts";
import { lastChainResult } from "../chain/case-results.ts";
import { type Range, type RangeField, withRange } from "../query/filter.ts";
import { parseFilter } from "../query/filter-parse.ts";
import { matchingIds } from "../query/select.ts";
import { type Agent, type TimelineColumns, timelineColumns } from "./timeline-columns.ts";
import { type Mark, MOST_LANES, placeMarks, type TimedEvent } from "./timeline-marks.ts";

/** With more events than this in view, they are only counted. */
const MOST_MARKS = 1500;

/** The part of an axis that is in view, and how many bins to cut it into. */
export interface TimelineWindow extends Range {
  axis: RangeField;
  bins: number;
}

/** Its agent is null for events that name none, and where it gathers several `agents`. */
export interface Lane extends Agent {
  agents: number;
  /** By bin. */
  events: Uint32Array;
  troubled: Uint32Array;
  /** Where there are few enough events to draw each. */
  marks?: Mark[];
}

/** The events that match, by agent. The filter's own range on this axis is the brush, so it is left out. */
export async function timelineLanes(open: Case, filter: string, window: TimelineWindow) {
  const { axis, from, to, bins } = window;
  const matching = await matchingIds(open, withRange(parseFilter(filter), axis));
  const columns = await timelineColumns(open);
  const positionOf = (id: number) => (axis === "time" ? (columns.times[id] as number) : id);
  const ids = matching.filter((id) => positionOf(id) >= from && positionOf(id) < to);

  const { lanes, laneOf } = assignLanes(ids, columns, bins);
  for (const id of ids) {
    const bin = Math.floor(((positionOf(id) - from) * bins) / (to - from));
    const lane = laneOf(id);
    (lane.events[bin] as number)++;
    if (columns.troubled.has(id)) (lane.troubled[bin] as number)++;
  }
  if (ids.length <= MOST_MARKS) {
    const events = (await describe(open, ids))
      .map((event) => ({ ...event, start: positionOf(event.id), troubled: columns.troubled.has(event.id) }))
      .sort((a, b) => a.start - b.start || a.id - b.id);
    for (const lane of lanes)
      lane.marks = placeMarks(
        events.filter(({ id }) => laneOf(id) === lane),
        axis,
      );
  }
  return { window, lanes };
}

/** The busiest agents get a lane each, in the case's order so that lanes keep their places, and the rest share one. */
function assignLanes(ids: Int32Array, { agents, agentOf }: TimelineColumns, bins: number) {
  const counts = new Uint32Array(agents.length);
  for (const id of ids) (counts[agentOf[id] as number] as number)++;
  const active = [...agents.keys()]
    .filter((place) => counts[place])
    .sort((a, b) => (counts[b] as number) - (counts[a] as number));
  const others = active.length > MOST_LANES ? active.splice(MOST_LANES - 1) : [];
  const groups = [...active.sort((a, b) => a - b).map((place) => [place]), ...(others.length > 0 ? [others] : [])];

  const byAgent = new Array<Lane>(agents.length);
  const lanes = groups.map((places) => {
    const named = places.length === 1 ? (agents[places[0] as number] as Agent) : { agent: null, name: null };
    const lane: Lane = {
      ...named,
      agents: places.length,
      events: new Uint32Array(bins),
      troubled: new Uint32Array(bins),
    };
    for (const place of places) byAgent[place] = lane;
    return lane;
  });
  return { lanes, laneOf: (id: number) => byAgent[agentOf[id] as number] as Lane };
}

async function describe(open: Case, ids: Int32Array): Promise<Omit<TimedEvent, "start" | "troubled">[]> {
  if (ids.length === 0) return [];
  return open.rows(`
    SELECT id, seq, left(tool, 100) AS tool, speaker, duration_ms AS duration, concurrency_group AS "group"
    FROM event_rows WHERE id BETWEEN ${ids[0]} AND ${ids.at(-1)} AND id IN (SELECT unnest('[${ids.join()}]'::INTEGER[]))`);
}

export type StripState = Integrity | "anchored";

/** Each state that occurs in each bin, whatever the filter: damage must not be filtered out of sight. */
export async function integrityStrip(open: Case, window: TimelineWindow) {
  const { axis, from, to } = window;
  const position = axis === "time" ? "epoch_ms(time)" : "id";
  const bins = await open.rows<{ bin: number; state: StripState }>(`
    SELECT DISTINCT bin, CASE WHEN anchored AND own = 'verified' THEN 'anchored' ELSE own END AS state
    FROM (
      SELECT bin, anchored, coalesce(e.integrity, l.integrity) AS own
      FROM (
        SELECT DISTINCT log, integrity, ${anchoredSql(open)} AS anchored,
          floor((${position} - (${from})::DOUBLE) * (${window.bins / (to - from)})::DOUBLE)::INTEGER AS bin
        FROM event_rows WHERE ${position} >= ${Math.ceil(from)} AND ${position} < ${Math.ceil(to)}
      ) e JOIN log_rows l USING (log)
    ) ORDER BY bin`);
  return { window, bins };
}

/** By the last check against a chain, if there has been one. */
function anchoredSql({ exhibits }: Case): string {
  const conditions = exhibits.flatMap((exhibit) =>
    (lastChainResult(exhibit)?.check.ranges ?? [])
      .flatMap(({ state, events }) => (state === "anchored" ? events : []))
      .map(([first, last]) => `(log = ${exhibit.log} AND seq BETWEEN ${first} AND ${last})`),
  );
  return `(${conditions.join(" OR ") || "false"})`;
}
