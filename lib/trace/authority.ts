import type { Case } from "../case/case.ts";
import { isAction } from "../format/event.ts";
import { among } from "../query/sql.ts";
import { lineOf } from "./assignments.ts";
import {
  type AgentNode,
  agentNodes,
  type EventRef,
  FOREIGN_TOKEN,
  isDelegated,
  type TokenView,
} from "./delegation-tree.ts";
import { clipped } from "./edge.ts";
import { grantsOf, signersOf } from "./grants.ts";
import { rowById, rowsById } from "./rows.ts";
import { inStints, type Thread } from "./threads.ts";
import { checkApproval } from "./tokens/approval.ts";

/** Who let an event happen: its approver, and the agents above it up to a person. */
export interface Authority {
  approval: TokenView | null;
  /** From the event's own agent up. Of a very long chain, the two ends. */
  chain: AgentNode[];
  /** How many agents are left out of the middle of `chain`, after the first `SHOWN_AT_EACH_END`. */
  skipped: number;
  /** What a person last said to the agent at the top, before it acted. */
  person: (EventRef & { text: string }) | null;
}

const SHOWN_AT_EACH_END = 8;

export async function authorityOf(open: Case, id: number): Promise<Authority> {
  const row = await rowById(open, id);
  const { assignments } = await grantsOf(open);
  const line = lineOf(assignments.of(row));
  const skipped = Math.max(0, line.length - 2 * SHOWN_AT_EACH_END);
  const shown = line.toSpliced(SHOWN_AT_EACH_END, skipped);
  const [top, below] = [line.at(-1), line.at(-2)];
  const acted = below
    ? (below.spawn ?? (below.stint.log === top?.stint.log ? below.stint.first : top?.stint.last))
    : id;
  const person =
    top && !isDelegated(top) && acted !== undefined ? await promptBefore(open, top.stint.thread, acted) : null;
  return { approval: await approvalOf(open, id), chain: await agentNodes(open, shown), skipped, person };
}

async function promptBefore(open: Case, { heard, logs }: Thread, id: number): Promise<Authority["person"]> {
  const { log } = await rowById(open, id);
  const found = await open.rows<{ id: number }>(`
    SELECT id FROM event_rows e WHERE speaker = 'human' AND ${inStints(heard)}
      AND (log = ${log} AND id <= ${id} OR ${among("log", logs.slice(0, logs.indexOf(log)))})
    ORDER BY list_position([${logs}], log) DESC, id DESC LIMIT 1`);
  const [prompt] = await rowsById(
    open,
    found.map((each) => each.id),
  );
  return prompt ? { id: prompt.id, seq: prompt.seq, text: clipped(prompt.content ?? "", 400) } : null;
}

async function approvalOf(open: Case, id: number): Promise<TokenView | null> {
  const { event, log } = await open.reader().event(id);
  if (!event || !isAction(event) || !event.humanApproval) return null;
  const { status, problems, token } = checkApproval(event, signersOf(open));
  const remarks = [
    ...problems,
    ...(status === "unsigned" && event.humanApproval.approvalToken ? [FOREIGN_TOKEN] : []),
    ...(token && token.signer === open.exhibit(log).verdict?.signer?.toLowerCase()
      ? ["It is signed with the recorder's own key, so it proves no more than the log does."]
      : []),
  ];
  return { status, signer: token?.signer ?? null, remarks };
}
