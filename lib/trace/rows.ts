import type { Case } from "../case/case.ts";
import { AfrError } from "../format/error.ts";
import type { Message } from "../format/event.ts";
import { Kind } from "../format/frame.ts";
import { among } from "../query/sql.ts";
import { listsSome } from "../query/stored-hashes.ts";
import { blobText, joinBlobs } from "../query/views.ts";

/** A call or a message, with what tracing reads of it. */
export interface TraceRow {
  id: number;
  log: number;
  context: number;
  seq: number;
  /** The `seq` at which the call was issued, which for a completed call may be before `seq`. */
  began: number;
  time: number | null;
  agent: string | null;
  /** Null for a message. */
  tool: string | null;
  arguments: string | null;
  command: string | null;
  cwd: string | null;
  /** A call's output and error, or a message's text. */
  content: string | null;
  speaker: Message["message"]["from"] | null;
  sender: string | null;
  group: string | null;
  untrusted: boolean | null;
  /** Whether it lists upstream calls, and documents. */
  cites: boolean | null;
  retrieves: boolean | null;
}

/** For SQL over `rowsAmong`. */
export const CONTENT = `nullif(concat_ws(chr(10), coalesce(e.output, e.text, ${blobText("said", "content_blob")}, e.stdout_sample), e.error), '')`;
export const ARGUMENTS = `coalesce(e.arguments, ${blobText("given", "arguments_blob")})`;

/** What follows `FROM`. Only rows that meet this condition on `event_rows e` have their blobs. */
export const rowsAmong = (condition: string): string => `event_rows e JOIN context_rows c USING (context)
  ${joinBlobs("given", "arguments_blob", condition)} ${joinBlobs("said", "content_blob", condition)}`;

export const IS_CALL = `e.kind <= ${Kind.pending}`;
export const IS_TRACED = `e.kind <= ${Kind.message}`;

export const limit = (most: number | undefined): string => (most === undefined ? "" : `LIMIT ${most}`);

export async function rowsWhere(open: Case, condition: string): Promise<TraceRow[]> {
  const rows = await open.rows<TraceRow>(`
    SELECT e.id, e.log, e.context, e.seq, coalesce(e.pending_seq, e.seq) AS began, e.time, c.agent, e.tool,
      ${ARGUMENTS} AS arguments, e.command, c.cwd, ${CONTENT} AS content, e.speaker, e.sender,
      e.concurrency_group AS "group", e.untrusted, ${listsSome("upstream_hashes")} AS cites, ${listsSome("retrieval_hashes")} AS retrieves
    FROM ${rowsAmong(condition)} WHERE ${IS_TRACED} AND (${condition})`);
  return rows.sort((a, b) => a.id - b.id);
}

export async function rowsById(open: Case, ids: readonly number[]): Promise<TraceRow[]> {
  return ids.length === 0 ? [] : rowsWhere(open, among("e.id", ids));
}

export async function rowById(open: Case, id: number): Promise<TraceRow> {
  const [row] = await rowsById(open, [id]);
  if (row) return row;
  if (!open.mirror.rows.has(id)) throw new AfrError("There is no such event in this case.");
  throw new AfrError("Only a call or a message can be traced, and this is the recorder's own note.");
}

/** A message that the agent wrote itself, as opposed to one that it was told. */
export const isOwnWords = ({ speaker, sender, agent }: Pick<TraceRow, "speaker" | "sender" | "agent">): boolean =>
  speaker === "agent" && (sender === null || sender === agent);

/** What the agent wrote in a call or a message, as opposed to what came back. */
export const writtenIn = ({ tool, content, arguments: given, command }: TraceRow): string =>
  tool === null ? (content ?? "") : [given, command].filter(Boolean).join("\n");
