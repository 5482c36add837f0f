import type { Case } from "../case/case.ts";
import { Kind } from "../format/frame.ts";
import { sqlStringOrNull } from "../query/sql.ts";
import { selectFew } from "../query/views.ts";
import { type Entry, entriesWithIds } from "./entries.ts";
import { PAGE_ROWS } from "./page-size.ts";
import { ensurePrompts } from "./prompts.ts";
import { lastList, matching } from "./scope.ts";

/** One agent in one session. */
export interface ThreadKey {
  log: number;
  session: string | null;
  agent: string | null;
}

export interface Thread extends ThreadKey {
  name: string | null;
  delegatedBy: string | null;
  /** How many of its calls and messages the filter lets through. */
  events: number;
  time: number | null;
}

export const MOST_THREADS = 500;

const SPOKEN = `e.kind <= ${Kind.message}`;
const WITH_CONTEXT = "event_rows e JOIN context_rows c USING (context)";

/** The threads that have something in the filter, in the order in which they began. */
export async function threads(open: Case, filter: string): Promise<Thread[]> {
  return open.rows<Thread>(`
    SELECT e.log, session, agent, max(agent_name) AS name, max(delegated_by) AS delegatedBy,
      sum(events)::INTEGER AS events, min(time) AS time
    FROM (
      SELECT log, context, count(*) AS events, count(tool) AS calls, min(id) AS first, min(time) AS time
      FROM event_rows e WHERE ${SPOKEN} AND ${await matching(open, filter)} GROUP BY ALL) e
    JOIN context_rows USING (context) GROUP BY e.log, session, agent
    -- Messages that name no agent stand in the agents' own threads, and need none to themselves.
    QUALIFY agent IS NOT NULL OR sum(calls) > 0 OR count(agent) OVER (PARTITION BY e.log) = 0
      OR session IS NOT NULL AND count(agent) OVER (PARTITION BY e.log, session) = 0
    ORDER BY min(first) LIMIT ${MOST_THREADS}`);
}

export async function threadOf(open: Case, id: number): Promise<ThreadKey | null> {
  const [key] = await open.rows<ThreadKey>(
    `SELECT e.log, session, agent FROM ${WITH_CONTEXT} WHERE id = ${Number(id)} AND ${SPOKEN}`,
  );
  return key ?? null;
}

/** A message that names no agent stands in the thread of every agent of its session. */
const inThread = ({ log, session, agent }: ThreadKey) => `e.log = ${Number(log)} AND ${SPOKEN} AND (
  e.context IN (SELECT context FROM context_rows
    WHERE session IS NOT DISTINCT FROM ${sqlStringOrNull(session)} AND agent IS NOT DISTINCT FROM ${sqlStringOrNull(agent)})
  OR e.kind = ${Kind.message} AND e.context IN (SELECT context FROM context_rows
    WHERE agent IS NULL AND (session IS NULL OR session = ${sqlStringOrNull(session)})))`;

export interface ConversationQuery {
  thread: ThreadKey;
  filter: string;
  /** Also lists what the filter leaves out. */
  whole: boolean;
}

/** Under a filter, the prompts that governed the matches stay, since a call makes little sense without its own. */
const conversationOf = (open: Case, { thread, filter, whole }: ConversationQuery) =>
  lastList(open, "conversation", [thread, filter, whole], async () => {
    const narrowed = !whole && filter.trim() !== "";
    if (narrowed) await ensurePrompts(open);
    const table = await (await open.database).table(`
      WITH listed AS (SELECT id, ${await matching(open, filter)} AS matches FROM event_rows e WHERE ${inThread(thread)})
      SELECT id, matches FROM listed
      ${narrowed ? "WHERE matches OR id IN (SELECT prompt FROM prompt_rows JOIN listed USING (id) WHERE matches)" : ""}
      ORDER BY id`);
    return { ids: table.getChild("id").toArray() as Int32Array, matches: table.getChild("matches") };
  });

/** Its length, and the place in it of the event `id`, or -1. */
export async function conversationExtent(open: Case, query: ConversationQuery, id: number | null) {
  const { ids } = await conversationOf(open, query);
  return { length: ids.length, place: id === null ? -1 : ids.indexOf(id) };
}

export async function conversationPage(open: Case, query: ConversationQuery, page: number) {
  const { ids, matches } = await conversationOf(open, query);
  const start = page * PAGE_ROWS;
  const entries = await entriesWithIds(open, [...ids.subarray(start, start + PAGE_ROWS)]);
  return entries.map((entry, i) => ({ ...entry, matches: matches.at(start + i) === true }));
}

/** What a person said, and for a reply as short as "1" or "yes", the end of what it answers. */
export interface Prompt extends Entry {
  answers?: Entry | undefined;
}

/** A bare reply answers whatever came before it, and a short one answers a question. */
const BARE_REPLY = 20;
const SHORT_REPLY = 160;
const QUESTION_LENGTH = 600;

export async function promptsWithIds(open: Case, ids: readonly number[]): Promise<Prompt[]> {
  const prompts: Prompt[] = await entriesWithIds(open, ids);
  for (const prompt of prompts) {
    const thread =
      (prompt.text ?? "").length <= SHORT_REPLY && !prompt.text?.startsWith("/")
        ? await threadOf(open, prompt.id)
        : null;
    if (!thread) continue;
    const [before] = await open.rows<{ id: number; speaker: string }>(`
      SELECT id, speaker FROM event_rows e WHERE ${inThread(thread)} AND speaker IN ('agent', 'human') AND id < ${prompt.id}
      ORDER BY id DESC LIMIT 1`);
    if (before?.speaker !== "agent") continue;
    const [ending] = await open.rows<{ text: string; cut: boolean }>(`
      SELECT right(text, ${QUESTION_LENGTH}) AS text, length(text) > ${QUESTION_LENGTH} AS cut FROM (${selectFew(["text"], `e.id = ${before.id}`)})`);
    if (!ending?.text.includes("?") && (prompt.text ?? "").length > BARE_REPLY) continue;
    prompt.answers = { ...((await entriesWithIds(open, [before.id]))[0] as Entry), ...ending };
  }
  return prompts;
}

/** The human prompt that governed an event. */
export async function governingPrompt(open: Case, id: number): Promise<Prompt | null> {
  await ensurePrompts(open);
  const found = await open.rows<{ prompt: number }>(`SELECT prompt FROM prompt_rows WHERE id = ${Number(id)}`);
  const [prompt] = await promptsWithIds(
    open,
    found.map((row) => row.prompt),
  );
  return prompt ?? null;
}
