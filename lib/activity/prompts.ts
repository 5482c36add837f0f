import type { Case } from "../case/case.ts";
import { Kind } from "../format/frame.ts";
import { assignmentsOf } from "../trace/assignments.ts";
import { contextKey } from "../trace/threads.ts";
import { deriveTable, RowWriter, resetTables } from "./derived-table.ts";
import { PROMPT_ROWS } from "./tables.ts";

interface Context {
  context: number;
  log: number;
  session: string | null;
  agent: string | null;
  delegatedBy: string | null;
  /** The row of the call that delegated, if it is in the case. */
  parent: number | null;
}

interface Row {
  id: number;
  context: number;
  time: number | null;
  speaker: string | null;
}

/** One agent's rows in one session, in order. */
interface Thread {
  rows: Row[];
  prompts: Row[];
  /** What its delegator told it. */
  briefs: Row[];
}

async function contextsOf(open: Case): Promise<Context[]> {
  const assignments = await assignmentsOf(open);
  return assignments.threads.stints.flatMap(
    ({ log, session, agent, delegatedBy, parentHash, parentCallId, contexts }) =>
      contexts.map((context) => {
        const spawn = (parentHash ?? parentCallId) === null ? undefined : assignments.of({ log, context })?.spawn;
        return { context: contextKey({ log, context }), log, session, agent, delegatedBy, parent: spawn ?? null };
      }),
  );
}

/** Real delegation is a few levels deep. A forged log can make it a circle. */
const MAX_DEPTH = 200;

/** Fills `prompt_rows`. */
export const ensurePrompts = (open: Case): Promise<void> =>
  deriveTable(open, "prompts", async () => {
    await resetTables(open, PROMPT_ROWS);
    if (!(await open.rows("SELECT 1 FROM event_rows WHERE speaker = 'human' LIMIT 1")).length) return;
    const rows = await open.rows<Row>(`
      SELECT id, CASE context WHEN 0 THEN -1 - log ELSE context END AS context, time, speaker
      FROM event_rows WHERE kind <= ${Kind.message} ORDER BY id`);
    const governance = new Governance(await contextsOf(open), rows);
    const table = new RowWriter(open, PROMPT_ROWS);
    for (const row of rows) {
      const prompt = governance.promptOf(row);
      if (prompt) table.add(row.id, prompt.id);
    }
    await table.flush();
  });

/** The last of `rows`, which are in order, that `precedes` holds for. */
function lastOf(rows: readonly Row[], precedes: (row: Row) => boolean): Row | undefined {
  let [low, high] = [0, rows.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (precedes(rows[middle] as Row)) low = middle + 1;
    else high = middle;
  }
  return rows[low - 1];
}

const threadKey = (log: number, session: string | null, agent: string | null) => JSON.stringify([log, session, agent]);

class Governance {
  readonly #contexts = new Map<number, Context & { thread: Thread; first?: Row; audience?: Thread[] }>();
  readonly #threads = new Map<string, Thread>();
  readonly #byAgent = new Map<string | null, Thread[]>();
  readonly #known = new Map<Row, Row | undefined>();

  constructor(
    contexts: Context[],
    private readonly rows: Row[],
  ) {
    for (const context of contexts)
      this.#contexts.set(context.context, { ...context, thread: this.#threadOf(context) });
    for (const row of rows) {
      const context = this.#context(row);
      context.first ??= row;
      context.thread.rows.push(row);
      if (row.speaker === "human") context.thread.prompts.push(row);
      if (row.speaker === "delegator") context.thread.briefs.push(row);
    }
  }

  /** The last thing that a person told this agent, or else told the agent that set it to work. */
  promptOf(row: Row, depth = 0): Row | undefined {
    const { thread, delegatedBy, parent } = this.#context(row);
    const upToHere = (other: Row) => other.id <= row.id;
    const own = lastOf(thread.prompts, upToHere);
    const brief = lastOf(thread.briefs, upToHere);
    if (own && !(brief && brief.id > own.id)) return own;
    const origin = delegatedBy !== null || parent !== null ? this.#origin(row, brief) : undefined;
    if (!origin || depth > MAX_DEPTH) return own ?? this.#addressedToAll(row);
    if (!this.#known.has(origin)) this.#known.set(origin, this.promptOf(origin, depth + 1));
    return this.#known.get(origin);
  }

  /** The delegator's row from which this work stems: its call, or what it last did before a later instruction. */
  #origin(row: Row, brief: Row | undefined): Row | undefined {
    const { thread, parent, first = row, log, session, delegatedBy } = this.#context(row);
    const followUp = brief && brief.id > first.id && brief !== thread.briefs[0];
    const call = parent === null ? undefined : lastOf(this.rows, ({ id }) => id <= parent);
    if (call && !followUp) return call;
    const namesakes = this.#byAgent.get(delegatedBy) ?? [];
    const delegator = call
      ? this.#context(call).thread
      : (this.#threads.get(threadKey(log, session, delegatedBy)) ??
        (namesakes.length === 1 ? namesakes[0] : undefined));
    const moment = brief ?? row;
    return lastOf(delegator?.rows ?? [], (other) =>
      other.time !== null && moment.time !== null
        ? other.time <= moment.time
        : this.#context(other).log === log && other.id < moment.id,
    );
  }

  /** A message that names no agent, or no session, speaks to all of them. */
  #addressedToAll(row: Row): Row | undefined {
    const context = this.#context(row);
    const { log, session, agent } = context;
    context.audience ??= [
      threadKey(log, session, null),
      threadKey(log, null, agent),
      threadKey(log, null, null),
    ].flatMap((key) => this.#threads.get(key) ?? []);
    const candidates = context.audience.flatMap(({ prompts }) => lastOf(prompts, ({ id }) => id <= row.id) ?? []);
    return candidates.sort((a, b) => b.id - a.id)[0];
  }

  #context(row: Row) {
    const context = this.#contexts.get(row.context);
    if (!context) throw new Error(`Row ${row.id} has no context`);
    return context;
  }

  #threadOf({ log, session, agent }: Context): Thread {
    const key = threadKey(log, session, agent);
    let thread = this.#threads.get(key);
    if (!thread) {
      thread = { rows: [], prompts: [], briefs: [] };
      this.#threads.set(key, thread);
      if (!this.#byAgent.get(agent)?.push(thread)) this.#byAgent.set(agent, [thread]);
    }
    return thread;
  }
}
