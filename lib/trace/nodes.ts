import type { Effect } from "../activity/operation.ts";
import { ENDING } from "../activity/outcome.ts";
import type { Case } from "../case/case.ts";
import { among } from "../query/sql.ts";
import { agentLabel } from "./assignments.ts";
import { captioner } from "./caption.ts";
import { argumentsOf, classified } from "./infer/subject.ts";
import { rowsById, type TraceRow } from "./rows.ts";
import { threadsOf } from "./threads.ts";

/** An event as a graph shows it. */
export interface EventNode {
  id: number;
  log: number;
  file: string;
  seq: number;
  agent: string;
  speaker: TraceRow["speaker"];
  /** The tool, or who spoke. */
  title: string;
  detail: string;
  effect: Effect | null;
  untrusted: boolean;
  refused: boolean;
  integrity: string;
}

const SPEAKERS = { human: "Person", agent: "Agent's message", delegator: "Delegated task", harness: "Harness" };

const DETAIL_LENGTH = 160;

export async function nodesOf(open: Case, ids: readonly number[]): Promise<EventNode[]> {
  const threads = await threadsOf(open);
  const facts = await open.rows<Pick<EventNode, "id" | "file" | "refused" | "integrity">>(`
    SELECT e.id, l.file, ${ENDING} = 'refused' AS refused,
      coalesce(e.integrity, l.integrity) AS integrity
    FROM event_rows e JOIN log_rows l USING (log) WHERE ${among("e.id", ids)}`);
  const caption = captioner();
  const byId = new Map(facts.map((fact) => [fact.id, fact]));
  return (await rowsById(open, ids)).map((row) => {
    const { log, seq, speaker, tool } = row;
    const call = tool === null ? undefined : classified(row);
    const detail = call ? (row.command ?? argumentsOf(row)) : row.content;
    return {
      ...(byId.get(row.id) as (typeof facts)[number]),
      log,
      seq,
      agent: caption(agentLabel(threads.stintOf(row)), DETAIL_LENGTH),
      speaker,
      title: tool ?? (speaker ? SPEAKERS[speaker] : "Unreadable event"),
      detail: caption(detail ?? "", DETAIL_LENGTH),
      effect: call?.effect ?? null,
      untrusted: row.untrusted === true,
    };
  });
}
