import { deriveTable, RowWriter, resetTables } from "../activity/derived-table.ts";
import type { Case } from "../case/case.ts";
import { among } from "../query/sql.ts";
import { assignmentsOf } from "./assignments.ts";
import { isInferred, type Link, linkOfCause } from "./edge.ts";
import { everyFileLink, fileLinksAround } from "./files.ts";
import { delegationsFrom, repliesTo } from "./handover.ts";
import { isExplainable, subjectOf } from "./infer/subject.ts";
import { stretchesOf } from "./infer/window.ts";
import { retrievalLinks, upstreamLinks } from "./recorded.ts";
import { IS_TRACED, rowsById } from "./rows.ts";
import { type Received, senderLinks } from "./senders.ts";
import { type Thread, threadsOf } from "./threads.ts";

/** From each agent to the messages of its that others received. */
const messageLinks = (open: Case): Promise<Link[]> =>
  open.derive("trace message links", async () => {
    const received = await open.rows<Received>(`
      SELECT id, e.log, context, time, agent, speaker, sender FROM event_rows e JOIN context_rows USING (context)
      WHERE ${IS_TRACED} AND (sender IS NOT NULL OR speaker = 'delegator') ORDER BY id`);
    return senderLinks(open, received);
  });

/** Every link that needs no comparing of text. */
const structuralLinks = (open: Case): Promise<Link[]> =>
  open.derive("trace structural links", async () => {
    const assignments = await assignmentsOf(open);
    return [
      (await upstreamLinks(open, {})).links,
      await retrievalLinks(open, {}),
      await delegationsFrom(open, assignments, assignments.all),
      await everyFileLink(open),
      await messageLinks(open),
    ].flat();
  });

/** The same, out of a few rows. */
export async function structuralLinksFrom(open: Case, from: readonly number[], most?: number): Promise<Link[]> {
  const assignments = await assignmentsOf(open);
  return [
    (await upstreamLinks(open, { from, most })).links,
    await retrievalLinks(open, { from, most }),
    await delegationsFrom(
      open,
      assignments,
      from.flatMap((id) => assignments.spawnedBy(id)),
      most,
    ),
    await fileLinksAround(open, await rowsById(open, from), "after", most),
    (await messageLinks(open)).filter(({ source }) => from.includes(source)),
  ].flat();
}

/** The links that text suggests within these conversations. Each is worked out once. */
async function inferredLinks(open: Case, threads: readonly Thread[]): Promise<Link[]> {
  const assignments = await assignmentsOf(open);
  const known = await open.derive("trace inferred links", async () => new Map<Thread, Link[]>());
  const wanted = new Map(threads.filter((thread) => !known.has(thread)).map((thread) => [thread, [] as Link[]]));
  for await (const { thread, conversation, fresh } of stretchesOf(open, [...wanted.keys()])) {
    for (const row of fresh.filter(isExplainable)) {
      for (const cause of conversation.causes(subjectOf(row), row)) {
        wanted.get(thread)?.push(linkOfCause(cause, row.id), ...repliesTo(assignments, cause.passage.row.id, row.id));
      }
    }
  }
  for (const [thread, links] of wanted) known.set(thread, links);
  return threads.flatMap((thread) => known.get(thread) ?? []);
}

/** Searching for the links out of each row is quicker than listing the whole case's, until there are this many rows. */
const MOST_SEARCHED = 24;

/** Everything that these rows led to, by any chain of edges, in order. A root is in it only if another leads to it. */
export async function downstreamIds(open: Case, roots: Iterable<number>): Promise<number[]> {
  const targets = new Map<number, number[]>();
  const learn = (links: readonly Link[]) => {
    for (const { source, target } of links) if (!targets.get(source)?.push(target)) targets.set(source, [target]);
  };
  const read = new Set<Thread>();
  const reached = new Set<number>();
  let searched = 0;
  for (let arrived = [...roots]; arrived.length > 0; ) {
    if (searched <= MOST_SEARCHED) {
      searched += arrived.length;
      learn(searched <= MOST_SEARCHED ? await structuralLinksFrom(open, arrived) : await structuralLinks(open));
    }
    const unread = (await threadsHolding(open, arrived)).filter((thread) => !read.has(thread));
    for (const thread of unread) read.add(thread);
    learn(await inferredLinks(open, unread));

    const queue = [...arrived];
    for (const id of queue)
      for (const target of targets.get(id) ?? []) if (!reached.has(target) && reached.add(target)) queue.push(target);
    arrived = queue.slice(arrived.length);
  }
  return [...reached].sort((a, b) => a - b);
}

/** The conversations in which these rows can have effects. A delegate's reply has them in its delegator's. */
async function threadsHolding(open: Case, ids: readonly number[]): Promise<Thread[]> {
  const assignments = await assignmentsOf(open);
  const places = await open.rows<{ log: number; context: number }>(
    `SELECT DISTINCT log, context FROM event_rows e WHERE ${IS_TRACED} AND ${among("id", ids)}`,
  );
  const stints = new Set(places.map((place) => assignments.threads.stintOf(place)));
  const delegators = new Set(places.map((place) => assignments.of(place)?.parent?.stint.thread));
  return assignments.threads.all.filter(
    (thread) => delegators.has(thread) || thread.heard.some((stint) => stints.has(stint)),
  );
}

export const EDGE_ROWS = {
  name: "edge_rows",
  columns: [
    ["source", "INTEGER"],
    ["target", "INTEGER"],
    ["kind", "VARCHAR"],
    ["inferred", "INTEGER"],
    ["matched", "VARCHAR"],
  ],
} as const;

/** Makes the view `edges`. */
export const ensureEdges = (open: Case): Promise<void> =>
  deriveTable(
    open,
    "trace edges",
    async () => {
      const links = [await structuralLinks(open), await inferredLinks(open, (await threadsOf(open)).all)].flat();
      await resetTables(open, EDGE_ROWS);
      const rows = new RowWriter(open, EDGE_ROWS);
      for (const { source, target, kind, matched } of links)
        rows.add(source, target, kind, +isInferred(kind), matched ?? undefined);
      await rows.flush();
      await (await open.database).run(
        "CREATE OR REPLACE VIEW edges AS SELECT * REPLACE (inferred = 1 AS inferred) FROM edge_rows",
      );
    },
    async () => void (await structuralLinks(open)),
  );
