import type { Case } from "../../case/case.ts";
import { among, sqlString } from "../../query/sql.ts";
import { ARGUMENTS, CONTENT, IS_TRACED, rowsAmong, rowsById, rowsWhere, type TraceRow } from "../rows.ts";
import { grouped, inStints, type Thread, threadsOf } from "../threads.ts";
import { Conversation } from "./conversation.ts";

/** A conversation of up to this many events is read whole. In a longer one, DuckDB finds the part that matters. */
const READ_WHOLE = 2000;
const NEIGHBOURS = 60;
const MOST_HITS = 60;
const MOST_WORDS = 12;
const MOST_KEPT = 32;

/** For inference over a whole case: the events read at a time, and those carried on in a conversation longer than that. */
const PAGE = 20_000;
const LOOK_BACK = 4000;

const inOrder = (rows: TraceRow[], { logs }: Thread) =>
  rows.sort((a, b) => logs.indexOf(a.log) - logs.indexOf(b.log) || a.id - b.id);

/**
 * As much of the row's conversation as can bear on it. `words` are what to search for if that is long: in what was
 * said before the row, or in what was done after it.
 */
export async function conversationAround(
  open: Case,
  row: TraceRow,
  side: "before" | "after",
  words: () => string[],
): Promise<Conversation> {
  const { thread } = (await threadsOf(open)).stintOf(row);
  if (thread.events > READ_WHOLE) {
    const ids = await search(open, thread, row, side, words().slice(0, MOST_WORDS));
    return new Conversation(inOrder(await rowsById(open, [row.id, ...ids]), thread));
  }
  const kept = await open.derive("trace conversations", async () => new Map<Thread, Promise<Conversation>>());
  if (!kept.has(thread)) {
    if (kept.size === MOST_KEPT) kept.delete(kept.keys().next().value as Thread);
    kept.set(
      thread,
      rowsWhere(open, inStints(thread.heard)).then((rows) => new Conversation(inOrder(rows, thread))),
    );
  }
  return kept.get(thread) as Promise<Conversation>;
}

async function search(open: Case, thread: Thread, row: TraceRow, side: "before" | "after", words: string[]) {
  const at = thread.logs.indexOf(row.log);
  const earlier = `(e.log = ${row.log} AND e.id < ${row.id} OR ${among("e.log", thread.logs.slice(0, at))})`;
  const within = `${IS_TRACED} AND ${inStints(thread.heard)}`;
  const nearest = (condition: string, order: string) =>
    `(SELECT e.id FROM event_rows e WHERE ${within} AND ${condition} ORDER BY e.id ${order} LIMIT ${NEIGHBOURS})`;
  const near = [nearest(earlier, "DESC"), nearest(`${earlier} AND e.speaker IN ('human', 'delegator')`, "DESC")];
  if (side === "after") near.push(nearest(`NOT ${earlier}`, "ASC"));

  // The first holder of each word is what decides where a value came from, so hits are kept word by word.
  const hits = `
    SELECT unnest(list_concat(min(id, ${MOST_HITS / 4}), max(id, ${MOST_HITS / 4}))) AS id FROM (
      SELECT id, unnest([${words.map((word, i) => `CASE WHEN contains(text, ${sqlString(word)}) THEN ${i} END`).join(", ")}]) AS word
      FROM (
        SELECT e.id, lower(concat(${ARGUMENTS}, ' ', e.command, ' ', ${CONTENT})) AS text FROM ${rowsAmong(within)}
        WHERE ${within} ${side === "before" ? `AND ${earlier}` : ""}
      ) WHERE ${words.map((word) => `contains(text, ${sqlString(word)})`).join(" OR ")}
    ) WHERE word IS NOT NULL GROUP BY word`;
  const found = await open.rows<{ id: number }>([...near, ...(words.length > 0 ? [`(${hits})`] : [])].join(" UNION "));
  return found.map(({ id }) => id);
}

export interface Stretch {
  thread: Thread;
  conversation: Conversation;
  /** Its rows that are the thread's own and were not in an earlier stretch. */
  fresh: TraceRow[];
}

/** Every event of these threads, once, each with what came before it. */
export async function* stretchesOf(open: Case, wanted: readonly Thread[]): AsyncGenerator<Stretch> {
  const threads = await threadsOf(open);
  const stretch = (thread: Thread, rows: TraceRow[], carried: TraceRow[] = []) => ({
    thread,
    conversation: new Conversation([...carried, ...inOrder(rows, thread)]),
    fresh: rows.filter((row) => threads.stintOf(row).thread === thread),
  });
  for (const batch of batchesOf(wanted.filter(({ events }) => events <= PAGE))) {
    const rows = await rowsWhere(open, inStints(batch.flatMap(({ heard }) => heard)));
    const byStint = grouped(rows, (row) => threads.stintOf(row));
    for (const thread of batch)
      yield stretch(
        thread,
        thread.heard.flatMap((stint) => byStint.get(stint) ?? []),
      );
  }
  for (const thread of wanted.filter(({ events }) => events > PAGE)) {
    const ids = await open.rows<{ id: number }>(`
      SELECT e.id FROM event_rows e WHERE ${IS_TRACED} AND ${inStints(thread.heard)}
      ORDER BY list_position([${thread.logs}], e.log), e.id`);
    let carried: TraceRow[] = [];
    for (let at = 0; at < ids.length; at += PAGE) {
      const page = stretch(
        thread,
        await rowsById(
          open,
          ids.slice(at, at + PAGE).map(({ id }) => id),
        ),
        carried,
      );
      yield page;
      const { rows } = page.conversation;
      const prompts = rows.slice(0, -LOOK_BACK).filter(({ speaker }) => speaker === "human");
      carried = [...prompts.slice(-LOOK_BACK), ...rows.slice(-LOOK_BACK)];
    }
  }
}

function batchesOf(threads: readonly Thread[]): Thread[][] {
  const batches: Thread[][] = [];
  let room = 0;
  for (const thread of threads) {
    if (thread.events > room) {
      batches.push([]);
      room = PAGE;
    }
    batches.at(-1)?.push(thread);
    room -= thread.events;
  }
  return batches;
}
