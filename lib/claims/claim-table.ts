import { type CallRow, readCalls } from "../activity/calls.ts";
import { commandLinesOf } from "../activity/classify.ts";
import { deriveTable, RowWriter, resetTables } from "../activity/derived-table.ts";
import { ensureChanges, settledByName } from "../activity/effect-tables.ts";
import { CAME_ABOUT } from "../activity/ledger.ts";
import type { Case } from "../case/case.ts";
import type { TableShape } from "../case/columns.ts";
import { blobText, joinBlobs } from "../query/views.ts";
import { type Check, checksOf } from "./checks.ts";
import { type Edit, judgeByChecks } from "./judge.ts";
import { findClaims } from "./statements.ts";

/** A row for each checkable statement in an agent's message. Those that cannot be judged are left out. */
export const CLAIM_ROWS: TableShape = {
  name: "claim_rows",
  columns: [
    ["id", "INTEGER"],
    ["kind", "VARCHAR"],
    ["statement", "VARCHAR"],
    ["status", "VARCHAR"],
    ["reason", "VARCHAR"],
    ["run", "INTEGER"],
    ["command", "VARCHAR"],
    ["excerpt", "VARCHAR"],
    // One to a line.
    ["qualifiers", "VARCHAR"],
  ],
};

/** A statement speaks of a recent run. Looking no further back keeps the work linear in a long session. */
const LOOK_BACK = 1000;

const OWN_WORDS = "e.speaker = 'agent' AND e.sender IS NULL";
const MAY_CLAIM = "pass|green|succe|coverage|clean|happy|error|issues|problems|warnings|ok";

/** Sub-agents share their parent's session, so what they ran counts for what it says. */
const SESSION = "dense_rank() OVER (ORDER BY log, session)";

/** Fills `claim_rows`. */
export const ensureClaims = (open: Case): Promise<void> =>
  deriveTable(
    open,
    "claims",
    async () => {
      await resetTables(open, CLAIM_ROWS);
      const messages = await open.rows<{ id: number; context: number; text: string }>(`
        SELECT id, context, text FROM (
          SELECT e.id, e.context, coalesce(e.text, ${blobText("said", "content_blob")}) AS text
          FROM event_rows e ${joinBlobs("said", "content_blob", OWN_WORDS)} WHERE ${OWN_WORDS})
        WHERE regexp_matches(text, '${MAY_CLAIM}', 'i') ORDER BY id`);
      const said = messages
        .map((message) => ({ ...message, claims: findClaims(message.text) }))
        .filter(({ claims }) => claims.length);
      if (!said.length) return;
      const evidenceFor = await gatherEvidence(open, said);
      const table = new RowWriter(open, CLAIM_ROWS);
      for (const message of said) {
        const { checks, edits } = evidenceFor(message);
        for (const { claim, status, reason, run, command, excerpt, qualifiers } of judgeByChecks(
          message.claims,
          checks,
          edits,
        )) {
          // Where nothing was run or edited, "coverage" is more likely an insurer's.
          if (status === "unclear" || (claim.kind === "coverage" && !checks.length && !edits.length)) continue;
          table.add(
            message.id,
            claim.kind,
            claim.statement,
            status,
            reason,
            run,
            command,
            excerpt,
            qualifiers.join("\n"),
          );
        }
      }
      await table.flush();
    },
    ensureChanges,
  );

interface Place {
  id: number;
  context: number;
}

interface Session {
  checks: Check[];
  edits: Edit[];
  /** How many of each came before the last message that was asked about. */
  seen: { checks: number; edits: number };
}

/** Reads the runs and edits of these messages' sessions. Ask the result about each message in order. */
async function gatherEvidence(open: Case, messages: readonly Place[]) {
  const contexts = await open.rows<{ context: number; session: number }>(
    `SELECT context, ${SESSION} AS session FROM context_rows`,
  );
  const numbers = new Map(contexts.map(({ context, session }) => [context, session]));
  const sessions = new Map<number | undefined, Session>();
  for (const { context } of messages)
    sessions.set(numbers.get(context), { checks: [], edits: [], seen: { checks: 0, edits: 0 } });
  const sessionOf = (context: number) => sessions.get(numbers.get(context)) as Session;
  const within = `e.context IN (SELECT context FROM context_rows QUALIFY ${SESSION} IN (${[...sessions.keys()].join(", ")}))`;

  const edits = await open.rows<Edit & Place>(`
    SELECT id, e.context, target AS path FROM target_rows t JOIN event_rows e USING (id)
    WHERE t.kind = 'file' AND t.effect = 'write' AND ${CAME_ABOUT} AND verb <> 'format' AND ${within} ORDER BY id`);
  for (const edit of edits) sessionOf(edit.context).edits.push(edit);

  const mayRun = `(NOT ${settledByName()} OR regexp_matches(e.tool, '${REPORTS_BACK.source}', 'i'))`;
  for await (const calls of readCalls(open, `${within} AND ${mayRun}`, "whole")) {
    for (const call of calls) if (call.ending !== "refused") sessionOf(call.context).checks.push(...checksOfCall(call));
  }

  return ({ id, context }: Place) => {
    const { checks, edits, seen } = sessionOf(context);
    while ((checks[seen.checks]?.run ?? id) < id) seen.checks++;
    while ((edits[seen.edits]?.id ?? id) < id) seen.edits++;
    return {
      checks: checks.slice(Math.max(0, seen.checks - LOOK_BACK), seen.checks),
      edits: edits.slice(Math.max(0, seen.edits - LOOK_BACK), seen.edits),
    };
  };
}

const POLLS = /^(?:BashOutput|TaskOutput|write_stdin|process|execute_code)$/i;
/** A sub-agent's answer is one more claim, and no evidence. But its runs may be missing from the case. */
const DELEGATES = /^(?:Task|Agent|Workflow|spawn_agent|delegate_task)$/i;
const REPORTS_BACK = new RegExp(`${POLLS.source}|${DELEGATES.source}`);

function checksOfCall(call: CallRow): Check[] {
  const { id, tool, cwd, ending } = call;
  const opaque: Check[] = [{ kind: "opaque", unseen: true, run: id, line: tool, command: tool, cwd, qualifiers: [] }];
  if (DELEGATES.test(tool)) return opaque;
  const lines = commandLinesOf(call);
  const run = { id, output: call.output(), cwd };
  if (!lines.length) return POLLS.test(tool) || /test|lint|build|check|run|exec/i.test(tool) ? checksOf(run) : [];
  const exitCode = lines.length > 1 || ending === "unfinished" ? undefined : call.exitCode;
  return lines.flatMap((line) => checksOf({ ...run, ...line, exitCode }));
}
