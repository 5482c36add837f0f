import { bisectLeft } from "d3";
import type { Case } from "../case/case.ts";
import { Kind } from "../format/frame.ts";
import { type Assignment, type Assignments, agentLabel, assignmentsOf } from "./assignments.ts";
import type { Link } from "./edge.ts";
import { isOwnWords, type TraceRow } from "./rows.ts";
import { grouped, type Stint } from "./threads.ts";

export type Received = Pick<TraceRow, "id" | "log" | "context" | "time" | "agent" | "speaker" | "sender">;

/** Ties messages between agents to those who sent them, with no query for each: a team sends thousands. */
class Senders {
  readonly #named: Map<string | null, Assignment[]>[];
  readonly #idsOfStint: Map<Stint, number[]>;
  /** For a name or an assignment, its ids in each log, in order. */
  readonly #idsOfSender = new Map<string | Assignment, Map<number, number[]>>();

  constructor(
    private readonly open: Case,
    private readonly assignments: Assignments,
  ) {
    const { rows, codes } = open.mirror;
    const stored = (name: "log" | "context" | "kind", id: number) => (codes[name][id] as number) - 1;
    this.#named = [({ stint }: Assignment) => stint.agent, ({ stint }: Assignment) => agentLabel(stint)].map((nameOf) =>
      grouped(assignments.all, nameOf),
    );
    this.#idsOfStint = grouped(
      rows.ids().filter((id) => stored("kind", id) <= Kind.message),
      (id) => assignments.threads.stintOf({ log: stored("log", id), context: stored("context", id) }),
    );
  }

  linkInto(row: Received): Link[] {
    const own = this.assignments.of(row);
    if (row.speaker === "delegator" && own?.spawn !== undefined && own.stint.first === row.id) return [];
    const isNamed = row.sender !== null && this.#named.some((byName) => byName.has(row.sender));
    const sender = isNamed ? row.sender : row.speaker === "delegator" && own?.tie === "name" && own.parent;
    const source = sender ? this.#lastBefore(row, this.#idsOf(sender)) : -1;
    return source < 0 ? [] : [{ source, target: row.id, kind: "reply", matched: null }];
  }

  #idsOf(sender: string | Assignment): Map<number, number[]> {
    let byLog = this.#idsOfSender.get(sender);
    if (byLog) return byLog;
    const all = typeof sender === "string" ? this.#named.flatMap((byName) => byName.get(sender) ?? []) : [sender];
    byLog = new Map();
    for (const [log, stints] of grouped(new Set(all.flatMap(({ stints }) => stints)), (stint) => stint.log))
      byLog.set(
        log,
        stints.flatMap((stint) => this.#idsOfStint.get(stint) ?? []).sort((a, b) => a - b),
      );
    this.#idsOfSender.set(sender, byLog);
    return byLog;
  }

  /** Another log can be put in order with the message's own only by the clock. */
  #lastBefore({ id, log, time }: Received, byLog: Map<number, number[]>): number {
    const own = byLog.get(log) ?? [];
    const before = own[bisectLeft(own, id) - 1];
    if (before !== undefined || time === null) return before ?? -1;
    const { times } = this.open.mirror;
    let last = -1;
    for (const [other, ids] of byLog)
      if (other !== log) last = Math.max(last, ids.findLast((each) => (times[each] as number) <= time) ?? -1);
    return last;
  }
}

const known = new WeakMap<Assignments, Senders>();

const isFromAnother = (row: Received) =>
  row.speaker === "delegator" ||
  (row.sender !== null && row.speaker !== null && row.speaker !== "human" && !isOwnWords(row));

/** For a message from another agent that no spawning call accounts for: the last thing that its sender had done. */
export async function senderLinks(open: Case, rows: readonly Received[]): Promise<Link[]> {
  const received = rows.filter(isFromAnother);
  if (received.length === 0) return [];
  const assignments = await assignmentsOf(open);
  const senders = known.get(assignments) ?? new Senders(open, assignments);
  known.set(assignments, senders);
  return received.flatMap((row) => senders.linkInto(row));
}
